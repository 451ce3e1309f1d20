// targets: dxil
// flags: -T ps_6_0 -precise-output sv_target0 -precise-output SV_Depth
// dxil: fmul float
// dxil: fsub float
// dxil: fadd fast float
struct Result { float other : SV_Target1; float depth : SV_Depth; };

float main(float2 a : A, out Result result) : SV_Target {
    result.depth = a.x - a.y;
    result.other = a.x + a.y;
    return a.x * a.y;
}
