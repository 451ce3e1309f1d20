// One element for each semantic, with a row for each index; system values in any letter case; DXC's packing.
// targets: dxil
// flags: -T ps_6_0
// dxil: ; SV_Position 0 xyzw 0 POS float
// dxil: ; UV 3 xy 1 NONE float
// dxil: ; UV 4 xy 2 NONE float
// dxil: ; FOG 0 z 1 NONE float
// dxil: ; BASIS 1 xyz 4 NONE float
// dxil: ; SV_IsFrontFace 0 y 5 FFACE uint
// dxil: ; SV_Position 0 noperspective
// dxil: ; ID 0 nointerpolation
struct Surface {
    float2 uv[2] : UV3;
    float fog : FOG;
};
struct Pixel {
    float4 position : sv_POSITION;
    Surface surface;
    row_major float2x3 basis : BASIS;
    uint id : ID;
    bool front : SV_ISFRONTFACE;
};

float4 main(Pixel pixel) : SV_Target { return pixel.surface.uv[pixel.id].x + pixel.basis[1][2]; }
