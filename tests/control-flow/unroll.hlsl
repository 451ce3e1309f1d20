// input: 2 100
// dxil-not: alloca
// spirv-not: OpLoopMerge
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint squares[6];
    [unroll] for (uint i = 0; i < 6; ++i) squares[i] = i * i + In[0];
    uint sum = 0;
    [unroll] for (uint j = 0; j < 6; ++j) {
        [unroll] for (uint k = j; k < 6; k += 2) sum += squares[k];
    }
    Out[0] = sum; // expect: 174

    uint last = 0;
    [unroll] for (uint m = 0; m < 8 && m <= In[0]; ++m) last = m;
    Out[1] = last; // expect: 2

    uint steps = 0;
    [unroll] for (uint2 at = uint2(0, 5); at.x < at.y; at += uint2(2, 1)) steps += In[0];
    Out[2] = steps; // expect: 10
}
