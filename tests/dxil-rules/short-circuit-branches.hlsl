// targets: dxil
// input: 0 4 0
// expect: 1 0 3
// dxil-not: phi i1
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    if (In[0] == 1 || In[1] == 4 || In[2] == 1) Out[0] = 1;
    if (In[0] == 0 && In[1] == 5) Out[1] = 2;
    for (uint i = 0; i < 3 && In[i + 3] == 0; i++) Out[2]++;
}
