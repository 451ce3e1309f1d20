// targets: dxil
// flags: -T ps_6_0 -Gfp
// dxil: !"dx.controlflow.hints", i32 1}
float main(float a : A) : SV_Target {
    if (a > 0) a = sin(a);
    return a;
}
