// input: 1 2
// expect: 7 8 3 5 8
// dxil: alloca [3 x i32]
// dxil: alloca [6 x i32]
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

static uint2x2 blocks[2] = { 1, 2, 3, 4, 5, 6, 7, 8 };

[numthreads(1, 1, 1)]
void main() {
    uint one = In[0], two = In[1];
    uint2 pairs[3] = { 1, 2, 3, 4, 5, 6 };
    pairs[two] = uint2(7, 8);
    Out[0] = pairs[one + 1].x;
    Out[1] = pairs[2].y;
    // A component that is chosen at run time keeps these together.
    uint2 mixed[3] = { 1, 2, 3, 4, 5, 6 };
    mixed[two][one] = 3;
    Out[2] = mixed[one + 1].y;
    blocks[one - 1][one] = blocks[one][0];
    Out[3] = blocks[0][one].x;
    Out[4] = blocks[one][one].y;
}
