// targets: spirv
// flags: -T ps_6_0
struct Side { Texture2D Image; SamplerState Filter; };
Side Sides[2] : register(t4);

// spirv: OpName %Sides_1__Image "Sides[1].Image"
// spirv: OpDecorate %Sides_1__Image Binding 6
// spirv: OpDecorate %Sides_1__Filter Binding 7
// spirv: OpImageSampleImplicitLod
// spirv: ConstOffset|MinLod
float4 main(float2 uv : UV) : SV_Target { return Sides[1].Image.Sample(Sides[1].Filter, uv, int2(1, -1), 2); }
