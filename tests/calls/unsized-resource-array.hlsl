// flags: -O3
// flags: -Od
// dxil: Targets
// spirv: Targets
RWStructuredBuffer<uint> Targets[3];

void put(RWStructuredBuffer<uint> buffers[], uint index) { buffers[index][0] = buffers[0][1]; }

RWStructuredBuffer<uint> Spare[] : register(u0, space1);
void putSecond(RWStructuredBuffer<uint> buffers[2]) { buffers[1][0] = 1; }

[numthreads(3, 1, 1)]
void main(uint index : SV_GroupIndex) {
    put(Targets, NonUniformResourceIndex(index));
    putSecond(Spare);
}
