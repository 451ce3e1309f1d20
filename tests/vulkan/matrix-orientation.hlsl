// targets: spirv
// input: 1 2 3 4
// expect: 2
StructuredBuffer<row_major float2x2> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);

// spirv: OpMemberDecorate %type_In 0 ColMajor
[numthreads(1, 1, 1)]
void main() { Out[0] = asuint(In[0][0][1]); }
