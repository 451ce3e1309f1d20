// LLVM's shifts do not wrap their count.
// input: 33
// expect: 2
// dxil: , 31
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() { Out[0] = 1u << In[0]; }
