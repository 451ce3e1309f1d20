// targets: spirv
// flags: -fvk-use-dx-layout
// input: 1 0 0 0  2 0 0 0  3 1 0 0  4 5 6 7  8 9 10 11
// expect: 1 2 3 1 4 8 5 9
cbuffer In : register(b2) {
    int1x3 Spread;
    bool Flag;
    float2x2 Square;
};
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int3 row = Spread[0];
    uint4 square = asuint((float4)Square);
    uint results[8] = {row, Flag, square};
    for (int i = 0; i < 8; i++) Out[i] = results[i];
}
