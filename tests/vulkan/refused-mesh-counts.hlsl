// targets: spirv
// flags: -T ms_6_5
struct Corner { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices Corner corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(4, 1); // error: a count of 4 for an output array of 3
}
