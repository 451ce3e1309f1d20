RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
groupshared uint counter;

void bump(inout uint target) { InterlockedAdd(target, 2); }
void bumpTwice(inout uint target) { bump(target); bump(target); }

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    if (index == 0) counter = 0;
    GroupMemoryBarrierWithGroupSync();
    bumpTwice(counter);
    GroupMemoryBarrierWithGroupSync();
    Out[0] = counter; // expect: 16
}
