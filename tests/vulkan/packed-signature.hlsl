// targets: spirv
// flags: -T ps_6_0 -pack-optimized
// spirv: OpDecorate %in_var_B Location 1
// spirv: OpDecorate %in_var_C Location 0
// spirv: OpDecorate %in_var_C Component 3
float4 main(float3 a : A, float2 b : B, float c : C) : SV_Target { return float4(a + b.xyy, c); }
