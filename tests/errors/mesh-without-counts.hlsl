// flags: -T ms_6_5
// targets: dxil
struct Vertex { float4 position : SV_Position; };

[numthreads(1, 1, 1)]
[outputtopology("line")]
void main(out vertices Vertex corners[1]) {
    corners[0].position = 0; // error: must call 'SetMeshOutputCounts'
}
