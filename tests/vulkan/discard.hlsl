// targets: spirv
// flags: -T ps_6_0 -fspv-target-env=vulkan1.0
// spirv: OpKill
// spirv-not: Demote
float4 main(float4 color : COLOR) : SV_Target {
    for (int i = 0; i < color.r; i++) clip(color.a - i);
    return color;
}
