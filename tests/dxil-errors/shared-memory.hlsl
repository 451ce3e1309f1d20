// targets: dxil
groupshared uint winner;
RWStructuredBuffer<uint> Out;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    winner = id; // error: all threads write different values
    GroupMemoryBarrierWithGroupSync();
    Out[id] = winner;
}
