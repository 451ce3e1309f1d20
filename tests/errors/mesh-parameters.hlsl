// flags: -T ms_6_5
struct Vertex { float4 position : SV_Position; };

[numthreads(1, 1, 1)]
[outputtopology("line")]
void main(
    out vertices Vertex corners[2],
    out indices uint3 lines[1] // error: 'uint2' for lines
) {}
