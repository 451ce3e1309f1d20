// input: 0x12345678 0xfffffff0 5
// dxil: Bfrev
// spirv: OpBitReverse
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint swap_runs(uint word, uint size, uint lower) { return (word & lower) << size | (word >> size) & lower; }

[numthreads(1, 1, 1)]
void main() {
    uint word = In[0], small = In[2] & 15;
    int negative = In[1];
    uint swapped = swap_runs(swap_runs(swap_runs(word << 16 | word >> 16, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f);
    Out[0] = swap_runs(swapped, 8, 0x00ff00ff); // expect: 0x1e6a2c48
    Out[1] = swap_runs(swapped, 8, 0x00ff00fb); // expect: 0x1e6a2848
    Out[2] = swap_runs(swapped, 4, 0x0f0f0f0f); // expect: 0xa6e184c2
    Out[3] = word & 63 | (word >> 6 & 63) << 6; // expect: 0x678
    Out[4] = small * 8 >> 1; // expect: 20
    Out[5] = word * 32 >> 1; // expect: 0x23456780
    Out[6] = int(small << 28) >> 28; // expect: 5
    Out[7] = int((small + 8) << 28) >> 28; // expect: -3
    Out[8] = negative >> 5 << 5; // expect: -32
    Out[9] = (word + (small << 4)) & 15; // expect: 8
    Out[10] = (word + (small << 3)) & 0xf0; // expect: 0xa0
    Out[11] = ~(small - 1); // expect: -5
    Out[12] = small * 3 + (small + 2) * 3; // expect: 36
}
