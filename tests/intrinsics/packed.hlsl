// flags: -D WORD=In[0]
// flags: -D WORD=0x80ff0102u
// input: 0x80ff0102
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const uint word = WORD;
    const int4 bytes = unpack_s8s32(word);
    Out[0] = bytes.z + bytes.w; // expect: -129
    Out[1] = pack_u8(unpack_u8u32(word).wzyx); // expect: 0x0201ff80
    Out[2] = pack_clamp_u8(bytes * 200); // expect: 0x0000c8ff
    Out[3] = dot4add_u8packed(word, 0x01010101, 4); // expect: 390
    Out[4] = dot4add_i8packed(word, 0x01010101, 4); // expect: -122
    Out[5] = firstbithigh(word >> 4) * 100 + firstbitlow(word) * 10 + countbits(word & 0xf); // expect: 2711
    Out[6] = AddUint64(uint2(word, 1), uint2(word, 2)).y; // expect: 4
    Out[7] = msad4(0x00000105, uint2(word, 0), 1).y; // expect: 259
}
