// The square root comes before the first return, so the caller shares it.
// flags: -T ps_6_0
// targets: dxil
// dxil: %3 = call float @dx.op.unary.f32(i32 24, float %2)
// dxil: storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %3)
RWBuffer<float> Log;

void note(float x) {
    if (sqrt(x) > 2) return;
    Log[0] = x;
}

float main(float x : X) : SV_Target {
    note(x);
    return sqrt(x);
}
