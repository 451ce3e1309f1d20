// targets: spirv
// flags: -T ps_6_6 -fvk-bind-sampler-heap 5 1
// spirv: OpDecorate %ResourceDescriptorHeap Binding 0
// spirv: OpDecorate %SamplerDescriptorHeap Binding 5
// spirv: OpCapability SampledImageArrayNonUniformIndexing
float4 main(float2 uv : UV, uint index : INDEX) : SV_Target {
    Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    SamplerState filter = SamplerDescriptorHeap[0];
    return image.Sample(filter, uv);
}
