// targets: spirv
// flags: -T ms_6_5
// spirv: OpCapability ShaderViewportMaskNV
struct Corner { float4 position : SV_Position; };
struct Face { [[vk::builtin("ViewportMaskNV")]] int masks[1] : MASKS; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices Corner corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    faces[0].masks[0] = 3;
}
