// targets: dxil
// flags: -T ps_6_0
// flags: -T ps_6_0 -rootsig-define UNQUOTED
// flags: -T ps_6_0 -force-rootsig-ver rootsig_1_0
#define UNQUOTED DescriptorTable(SRV(t0, numDescriptors = 4)), StaticSampler(s0)
// dxil: ; Image texture f32 2d T0 t2 1
Texture2D Image : register(t2);
SamplerState Blend;

[RootSignature("DescriptorTable(SRV(t1, numDescriptors = 2), visibility = SHADER_VISIBILITY_PIXEL), " "StaticSampler(s0)")]
float4 main(float2 uv : UV) : SV_Target { return Image.Sample(Blend, uv); }
