// input: 0
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint calls = 0;
    bool both = In[0] && ++calls;
    Out[0] = calls + both; // expect: 0
    Out[1] = In[0] ? ++calls : 7; // expect: 7
    Out[2] = calls; // expect: 0
}
