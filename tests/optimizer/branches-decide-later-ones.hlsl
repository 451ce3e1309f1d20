// input: 2 9 0x7fc00000
// expect: 11 5 7
// dxil-not: 777
// spirv-not: 777
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint weight(uint mode) {
    switch (mode) {
    case 1: return In[3];
    case 2: return 5;
    case 3: return In[4];
    default: return In[777];
    }
}

[numthreads(1, 1, 1)]
void main() {
    uint x = In[0], end = In[1];
    if (or(x >= end, x == 0)) return;
    Out[0] = x < end && x != 0 ? x + end : In[777];
    switch (x) {
    case 1: Out[1] = weight(x) + 1; break;
    case 2: Out[1] = weight(x); break;
    }
    // NaN is neither less nor at least.
    precise float unknown = asfloat(In[2]);
    if (unknown < 1) return;
    precise bool is_large = unknown >= 1;
    Out[2] = is_large ? 6 : 7;
}
