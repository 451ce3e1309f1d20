// input: 2 3 1 0
// expect: 3 5
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint skip_large(out uint found) {
    for (uint count = 0; count < 8;) {
        found = 5;
        switch (In[count++]) {
        case 0: found = In[8]; return count;
        case 1: return count;
        }
    }
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    uint found;
    Out[0] = skip_large(found);
    Out[1] = found;
}
