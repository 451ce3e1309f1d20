// targets: dxil
// input: 0 1 2 3  4 5 6 7  8 9 10 11  12 13 14 15  16 17 18 19  20 21 22 23
// expect: 0 4 9 10 17 19
// dxil: uint2 pairs[2]; ; Offset: 16
// dxil: mode; ; Offset: 76
enum Mode { Off, On };
cbuffer Values : register(b2) {
    uint first;
    uint2 pairs[2];
    uint after;
    column_major uint3x2 columns;
    Mode mode;
}
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first;
    Out[1] = pairs[first].x;
    Out[2] = pairs[first + 1][first + 1];
    Out[3] = after;
    Out[4] = columns[first + 1][1];
    Out[5] = mode;
}
