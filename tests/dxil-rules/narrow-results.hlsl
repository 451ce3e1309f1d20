// Arithmetic whose wide or narrow type cannot matter asks for no feature.
// targets: dxil
// flags: -enable-16bit-types
// input: 0x18001 3
// expect: 0x8001 -32767 0x48003
// dxil-not: additional functionality
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = (uint16_t)In[0];
    Out[1] = (int16_t)In[0];
    Out[2] = (uint)((uint64_t)In[0] * In[1]);
}
