// A wave operation on the way out of a loop stays inside it.
// targets: dxil
// dxil: @dx.break.cond = internal
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    while (true) {
        if (WaveReadLaneFirst(id / 4) == id / 4) {
            Out[id] = WaveActiveSum(id);
            break;
        }
    }
}
