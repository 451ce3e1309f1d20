// input: 0 1
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

static uint calls;
bool count(bool result) { ++calls; return result; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = count(In[0]) && count(true); // expect: 0
    Out[1] = count(In[1]) || count(true); // expect: 1
    Out[2] = In[1] ? count(true) : count(false); // expect: 1
    Out[3] = calls; // expect: 3
}
