// targets: dxil
// input: 3 1 2 0
// expect: 3
// dxil-not: switch
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    for (uint index = 1; index <= In[0]; index++) {
        Out[0] = index;
        switch (In[index]) {
        case 1: case 2: break;
        case 3: continue;
        }
    }
}
