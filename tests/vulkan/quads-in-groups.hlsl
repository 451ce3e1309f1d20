// targets: spirv
RWStructuredBuffer<float> Out;

// spirv: OpExecutionMode %main DerivativeGroupQuads
[numthreads(2, 2, 1)]
void main(uint lane : SV_GroupIndex) { Out[lane] = QuadReadAcrossX(Out[lane]); }
