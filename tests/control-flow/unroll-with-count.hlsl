// As in DXC, the count ends the loop.
// targets: dxil
// input: 2 100
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint few = 0, many = 0;
    [unroll(4)] for (uint i = 0; i < In[0]; ++i) ++few;
    [unroll(4)] for (uint j = 0; j < In[1]; ++j) ++many;
    Out[0] = few; // expect: 2
    Out[1] = many; // expect: 4
}
