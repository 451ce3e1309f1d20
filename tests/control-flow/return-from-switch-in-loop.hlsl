// input: 0 1 2
// dxil-not: switch i32
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint findOne(uint count) {
    for (uint i = 0; i < 4 && i <= In[count]; ++i) {
        switch (In[i]) {
        case 1: Out[1] = 7; return i;
        }
    }
    return 99;
}

[numthreads(1, 1, 1)]
void main() { Out[0] = findOne(In[2]); } // expect: 1 7
