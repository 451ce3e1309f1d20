// targets: spirv
// input: 3 4
// expect: 21 100 7
StructuredBuffer<int> In : register(t1);
RWStructuredBuffer<int> Out : register(u0);

// Each return leaves two loops and a switch.
int Find(int wanted) {
    for (int row = 0; row < In[0]; row++) {
        for (int column = 0; column < In[1]; column++) {
            switch (row * In[1] + column - wanted) {
            case 0: return row * 10 + column;
            case 50: return 7;
            case 1: continue;
            }
        }
    }
    return 100;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Find(9);
    Out[1] = Find(12);
    Out[2] = Find(-48);
}
