// targets: dxil
// flags: -T ps_6_0
// dxil: float 5.000000e-01, float 5.000000e-01, float undef, float undef, i32 -2, i32 -2, i32 undef, float 3.000000e+00) ; Sample(
// dxil: i32 0, i32 0, i32 undef, float 2.500000e-01, float undef) ; SampleCmp(
// dxil: Tiled resources
Texture2D Color;
Texture2D<float> Depth;
SamplerState Plain;
SamplerComparisonState Nearer;

float4 main(float2 uv : UV) : SV_Target { return Color.Sample(Plain, 0.5, -2, 3) * Depth.SampleCmp(Nearer, uv, 0.25); }
