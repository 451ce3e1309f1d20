// targets: spirv
// flags: -T ps_6_0
[[vk::combinedImageSampler]] Texture2D Image : register(t0);
[[vk::combinedImageSampler]] SamplerState Filter : register(s0);

// spirv: OpTypeSampledImage
// spirv-not: OpTypeSampler
float4 main(float2 uv : UV) : SV_Target { return Image.Sample(Filter, uv) + Image.Load(0); }
