// A variable of a nested block is allocated before anything else.
// targets: dxil
// dxil: define void @main() { %1 = alloca [4 x i32]
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    if (Out[0] != 0) {
        uint scratch[4] = { Out[1], Out[2], Out[3], Out[4] };
        scratch[Out[5]] = 7;
        Out[6] = scratch[Out[7]];
    }
}
