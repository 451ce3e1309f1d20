RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
void forget(out float value, float other) { other += 1; } // warning: is never written

[numthreads(1, 1, 1)]
void main() {
    float4 wide = In[0];
    float2 cut = wide; // warning: implicit truncation of 'float4' to 'float2'
    min16float small = cut.x; // warning: may lose data
    int whole = 1.5; // warning: changes 1.5 to 1
    Out[0] = 1 << In[0]; // warning: the type of this shift is ambiguous
    whole == 2; // warning: comparison is unused
    [unroll] if (small > 0) Out[1] = 1; // warning: does not apply to this statement
    [shiny] for (;;) break; // warning: 'shiny' is unknown
}
