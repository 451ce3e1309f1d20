// input: 0
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
groupshared uint slots[4];

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    slots[index] = index;
    GroupMemoryBarrierWithGroupSync();
    uint before = slots[3 - index];
    GroupMemoryBarrierWithGroupSync();
    slots[index] = 10 * index;
    GroupMemoryBarrierWithGroupSync();
    if (index != 0) return;
    Out[0] = before + slots[3 - index]; // expect: 33

    uint old = Out[1];
    Out[In[0] + 1] = 5; // expect: 5
    Out[2] = old + Out[1]; // expect: 5
}
