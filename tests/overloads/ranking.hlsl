// input: 1
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint kind(float) { return 1; }
uint kind(int) { return 2; }
uint kind(uint) { return 3; }
uint kind(float3) { return 4; }
uint width(float2) { return 2; }
uint width(float4) { return 4; }
uint precision(min16float) { return 16; }
uint precision(min10float) { return 10; }
uint scaled(uint value, uint by = 3, uint plus = 1) { return value * by + plus; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = kind(0.5); // expect: 1
    Out[1] = kind(-(int)In[0]); // expect: 2
    Out[2] = kind(In[0]); // expect: 3
    Out[3] = kind((half)1); // expect: 1
    Out[4] = kind(int3(1, 2, 3)); // expect: 4
    Out[5] = width(float3(1, 2, 3)); // expect: 2
    Out[6] = precision((min10float)1); // expect: 10
    Out[7] = scaled(In[0]) + scaled(In[0], 10); // expect: 15
}
