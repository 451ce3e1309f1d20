// targets: spirv
RWTexture2D<half2> Halves;
[[vk::image_format("r11g11b10f")]] RWTexture2D<float3> Named;
RWTexture2D<float3> Unnamed;

// spirv: 2D 2 0 0 2 Rg16f
// spirv: 2D 2 0 0 2 R11fG11fB10f
// spirv: OpCapability StorageImageWriteWithoutFormat
[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) { Unnamed[at] = Named[at] + Halves[at].xyy; }
