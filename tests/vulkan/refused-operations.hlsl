// targets: spirv
// flags: -T ps_6_7 -fspv-target-env=vulkan1.0 -fspv-extension=KHR
Texture2D Image;
Texture2D Many[];  // error: -fspv-extension=SPV_EXT_descriptor_indexing
SamplerState Filter;
SamplerComparisonState Nearer;
RWByteAddressBuffer Raw;
groupshared float Shared;  // error: cannot be used in a pixel shader

float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    float4 sum = Image.Sample(Filter, uv, offset);  // error: must be constant
    sum += Image.GatherCmpGreen(Nearer, uv, 0.5);  // error: cannot express
    sum += WaveActiveSum(uv.x);  // error: needs -fspv-target-env=vulkan1.1
    Raw.InterlockedAdd64(0, 1);  // error: 64-bit atomic
    return sum + Many[offset.x].Load(0) + Shared;
}
