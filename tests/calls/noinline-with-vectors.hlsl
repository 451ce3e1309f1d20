// input: 3
// expect: 7 9
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[noinline] uint2 around(uint middle) { return uint2(middle - 1, middle + 1); }

[numthreads(1, 1, 1)]
void main() {
    uint2 pair = around(In[0] + 5);
    Out[0] = pair.x;
    Out[1] = pair.y;
}
