// input: 1 2
// dxil-not: alloca
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

static const uint Table[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };

[numthreads(1, 1, 1)]
void main() {
    uint row[3] = Table[In[0]];
    Out[0] = row[In[1]] + 10 * Table[In[0]][In[0]]; // expect: 56
}
