// targets: spirv
// input: 1 2 0 0  3 4 0 0  5 6
// expect: 2 4 6 3 1 2 5 6 0 9
cbuffer In : register(b2) { int2x3 Columns; };
struct Result { int row[3]; int one; int2x2 square; int unused, last; };
RWStructuredBuffer<Result> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0].row = (int[3])Columns[Columns._m00];
    Out[0].one = Columns._m01;
    Out[0].square = int2x2(Columns._m00_m02, Columns[1].xz);
    Out[0].last = 9;
}
