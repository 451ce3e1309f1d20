// targets: dxil
// flags: -T vs_6_0
// dxil: ; EXTRA 0 xy 1 NONE float x
// dxil-not: float undef)
struct Vertex {
    float4 position : SV_Position;
    float2 extra : EXTRA;
};

Vertex main() {
    Vertex vertex;
    vertex.position = 0;
    vertex.extra.x = 1;
    return vertex;
}
