// targets: spirv
// flags: -fspv-debug=vulkan-with-source
RWStructuredBuffer<float> Out;

// spirv: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// spirv: %uint_9 %uint_9
[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1;
}
