// input: 7
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

void halve(inout float value) { value /= 2; }
void fill(out float4 value) { value = float4(1, 2, 3, 4); }

[numthreads(1, 1, 1)]
void main() {
    uint number = In[0];
    halve(number);
    Out[0] = number; // expect: 3
    uint4 lanes;
    fill(lanes.wzyx);
    Out[1] = lanes.x; // expect: 4
    (uint2)lanes = 9;
    Out[2] = lanes.y + lanes.z; // expect: 11
}
