// Before shader model 6.6 a helper is a pixel without coverage, or one that was discarded.
// targets: dxil
// flags: -T ps_6_0
// dxil: @dx.op.coverage.i32
// dxil: store i32 1,
float main(float alpha : ALPHA) : SV_Target {
    clip(alpha);
    return ddx(IsHelperLane() ? 1.0 : alpha);
}
