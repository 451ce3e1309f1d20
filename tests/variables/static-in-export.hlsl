// No entry point runs first, so the function itself must give the static its value.
// flags: -T lib_6_6
// targets: dxil
// dxil: fmul fast float
float Scale;
static float total = Scale * 3;

export float accumulate(float step) { return total += step; }
