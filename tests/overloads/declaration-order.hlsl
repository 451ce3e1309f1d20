// A body in an included file is checked late, but sees only what came before it.
#include "declaration-order.hlsli"
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = early(); // expect: 1
    Out[1] = late(); // expect: 2
    Out[2] = Table[1] + Count; // expect: 23
}
