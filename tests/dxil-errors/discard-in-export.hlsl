// targets: dxil
// flags: -T lib_6_6
export void cut(float alpha) {
    if (alpha < 0.5) discard; // error: an exported or [noinline] function
}
