// The flag is false wherever it is defined, so the second buffer is dead.
// targets: dxil
// dxil-not: Unread
// input: 3
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
StructuredBuffer<uint> Unread;

[numthreads(1, 1, 1)]
void main() {
    bool isSpecial;
    uint last = 0;
    for (uint i = 0; i < In[0]; ++i) {
        [branch] if (i != 1) {
            isSpecial = false;
            last = i;
        }
    }
    Out[0] = isSpecial ? Unread[0] : last; // expect: 2
}
