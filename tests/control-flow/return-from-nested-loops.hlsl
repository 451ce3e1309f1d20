// input: 1 2 3 4 5 6 7 8 9
// expect: 5 5 0 4
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint find(uint wanted, out uint at) {
    at = 0;
    [loop] for (uint row = 0; row < 3; row++) {
        [loop] for (uint column = 0; column < 3 && In[column] != 0; column++) {
            if (In[row * 3 + column] == wanted) {
                at = row * 3 + column;
                return at + 1;
            }
        }
    }
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    uint at;
    Out[0] = find(In[4], at);
    Out[1] = In[at];
    Out[3] = at;
    Out[2] = find(10, at);
}
