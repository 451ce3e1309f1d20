// input: 5 3 1
// expect: 3 9 7 13
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

// A loop with two tests, which is also left by `return`.
uint Find(uint wanted) {
    if (In[2] != 0) {
        for (uint i = 0; i < In[0] && Out[8 + i] == 0; i++) {
            if (i == wanted) return i;
            Out[16 + i] = i;
        }
    }
    return In[2] + 8;
}

// The branch that repeats the outer loop also enters the inner one.
uint SumOnce(uint turn) {
    uint sum = 1, i = 0;
    while (i < In[0] && Out[8 + i] == 0) {
        i++;
        if (i == turn) {
            [loop] for (uint j = 0; j < 3; j++) sum += turn;
            break;
        }
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Find(In[1]);
    Out[1] = Find(In[0]);
    Out[2] = SumOnce(In[1] - 1);
    Out[3] = SumOnce(In[1] + 1);
}
