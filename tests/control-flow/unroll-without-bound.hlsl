// targets: dxil
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < In[0]; ++i) Out[i] = i; // error: could not unroll
}
