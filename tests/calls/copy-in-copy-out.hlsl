// input: 1
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

static uint total;
void addBoth(inout uint a, inout uint b) { a += 1; b += 10; }
void addTotal(inout uint a) { total += 100; a += 1; }
uint spoil(uint values[3], uint index) { values[index] = 9; return values[0] + values[1] + values[2]; }
void half_of(float whole, out float part) { part = whole / 2; }
void swap(inout uint2 pair) { pair = pair.yx; }

[numthreads(1, 1, 1)]
void main() {
    uint same = In[0];
    addBoth(same, same);
    Out[0] = same; // expect: 11

    total = In[0];
    addTotal(total);
    Out[1] = total; // expect: 2

    uint values[3] = { 1, 2, 3 };
    Out[2] = spoil(values, In[0]); // expect: 13
    Out[3] = values[In[0]]; // expect: 2

    int truncated;
    half_of(In[0] + 6, truncated);
    Out[4] = truncated; // expect: 3

    uint4 lanes = uint4(1, 2, 3, 4) * In[0];
    swap(lanes.wx);
    Out[5] = dot(lanes, uint4(1000, 100, 10, 1)); // expect: 4231
}
