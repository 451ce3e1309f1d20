RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    uint all = WaveActiveSum(1), some = 0;
    if (index < 3) some = WaveActiveSum(1);
    uint leaving;
    for (;;) {
        if (WaveReadLaneFirst(index / 2) == index / 2) {
            leaving = WaveActiveSum(1);
            break;
        }
    }
    if (index == 0) {
        Out[0] = all; // expect: 8
        Out[1] = some; // expect: 3
        Out[2] = leaving; // expect: 2
    }
}
