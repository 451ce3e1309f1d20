// flags: -O3
// flags: -Od
// dxil: Targets
// spirv: Targets
RWStructuredBuffer<uint> Targets[3];

void put(RWStructuredBuffer<uint> buffers[], uint index) { buffers[index][0] = index; }

[numthreads(3, 1, 1)]
void main(uint index : SV_GroupIndex) { put(Targets, NonUniformResourceIndex(index)); }
