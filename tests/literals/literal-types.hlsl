// A bare literal takes the type of its use, also through a choice that is made at run time.
// input: 1
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = (1 << 40) >> 38; // expect: 4
    Out[1] = In[0] ? 0xffffffff : 1; // expect: 0xffffffff
    Out[2] = asuint(float(In[0] ? 1 : 2) / 4); // expect: 0.25
    Out[3] = (In[0] ? -7 : 7) / 2; // expect: -3
    Out[4] = asuint((In[0] ? 3 : 4) * 0.5f); // expect: 1.5
    Out[5] = asuint(0x1.8p1f); // expect: 3.0
    Out[6] = 017 + 0b11 + 'a'; // expect: 115
    Out[7] = dot(2.xxx, uint3(1, 2, 3)); // expect: 12
    Out[8] = sizeof(1UL) + sizeof(1ULL); // expect: 12
}
