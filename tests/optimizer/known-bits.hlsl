// input: 0x1234 7 -1
// dxil-not: icmp
// spirv-not: OpULessThan
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = (In[0] & 63) < 64; // expect: 1
    Out[1] = ((In[0] & 0xff) | In[1] << 8) >> 8; // expect: 7
    Out[2] = ((In[0] & 15) * 4 + 3) & 0xff; // expect: 19
    Out[3] = (int(In[2]) >> 4) & 0xf0000000; // expect: 0xf0000000
    uint a = In[0], b = In[1];
    Out[4] = a > b || a <= b; // expect: 1
    Out[5] = uint3(4, 4, 4)[In[1] % 3]; // expect: 4
}
