// targets: spirv
// input: 0 0x10 0xf0 0
// expect: 1 36 36 4 4 7 0x0f000000
StructuredBuffer<uint64_t> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 2; i++) {
        Out[3 * i] = countbits(In[i]);
        Out[3 * i + 1] = firstbitlow(In[i]);
        Out[3 * i + 2] = firstbithigh(In[i]);
    }
    Out[6] = uint(reversebits(In[1]) >> 32);
}
