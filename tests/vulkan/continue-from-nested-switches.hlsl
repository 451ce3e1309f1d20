// Falling through puts this `continue` inside several of SPIR-V's switches.
// input: 0 7 3
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint value = In[1];
    [loop] for (uint i = 0; i < In[2]; ++i) {
        switch (In[0] + i) {
        default: Out[1] += 1;
        case 0:
            if (value != i) {
                value = 0;
                continue;
            }
            break;
        case 2: continue;
        }
        Out[2] += 1;
    }
    Out[0] = value; // expect: 0 1 0
}
