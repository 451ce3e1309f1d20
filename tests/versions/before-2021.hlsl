// Operators evaluate both sides and work on vectors, and a `for` leaks its variable.
// flags: -HV 2018
// input: 0
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint calls = 0;
    bool both = In[0] && ++calls;
    Out[0] = calls + both; // expect: 1
    uint2 chosen = uint2(In[0], 1) ? uint2(1, 2) : uint2(3, 4);
    Out[1] = chosen.x * 10 + chosen.y; // expect: 32
    for (uint i = 0; i < 3; i++) {}
    Out[2] = i; // expect: 3
    for (uint i = 5; i < 7; i++) {} // warning: is declared again
    Out[3] = i; // expect: 7
}
