// targets: dxil
// flags: -T ps_6_0
Texture2D Color;
SamplerState Linear;

// The validator checks that the flag for tiled resources goes with a clamp other than zero.
// dxil: float 0.000000e+00)
float4 main(float2 uv : UV) : SV_Target {
    float unset;
    return Color.Sample(Linear, uv, 0, unset);
}
