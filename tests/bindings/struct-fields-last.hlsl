// Resources in structs get their automatic registers after the others.
// targets: dxil
// flags: -T ps_6_0
// dxil: !"Plain", i32 0, i32 0, i32 1
// dxil: !"Free.image", i32 0, i32 1, i32 1
// dxil: !"Held.image", i32 0, i32 2, i32 1
struct Material { Texture2D image; };
cbuffer Constants { Material Held; }
Material Free;
Texture2D Plain;

float4 main() : SV_Target { return Held.image[uint2(0, 0)] + Free.image[uint2(0, 0)] + Plain[uint2(0, 0)]; }
