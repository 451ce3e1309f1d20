// input: 33 0xf0000000
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1u << In[0]; // expect: 2
    Out[1] = int(In[1]) >> In[0]; // expect: 0xf8000000
    Out[2] = (In[1] >> 20) >> 20; // expect: 0
    Out[3] = uint((uint64_t(1) << In[0]) >> 32); // expect: 2
}
