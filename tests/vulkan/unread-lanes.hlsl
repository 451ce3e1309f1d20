// targets: spirv
// flags: -T ps_6_0
Texture2D<float3> Color;
Texture2D<float> Alpha;

// spirv: %Alpha
// spirv-not: %Color
float main(float4 tint : TINT, uint2 at : AT) : SV_Target { return (float4(Color[at], Alpha[at]) * tint).a; }
