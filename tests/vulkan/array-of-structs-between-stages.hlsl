// targets: spirv
// flags: -T ps_6_0
struct Lamp { float3 direction; float2x2 cone; };

// spirv: OpDecorate %in_var_TINT Location 6
float4 main(Lamp lamps[2] : LAMP, float4 tint : TINT) : SV_Target { return tint * lamps[tint.a > 0].direction.x; }
