// input: 3 5
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint findProduct(uint wanted, uint limit) {
    for (uint i = 1; i < limit; ++i) {
        for (uint j = i; j < limit; ++j) {
            if (i * j == wanted) return 10 * i + j;
            if (i * j > wanted) break;
        }
    }
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = findProduct(12, In[1]); // expect: 34
    Out[1] = findProduct(7, In[1]); // expect: 0

    uint sum = 0, n = 0;
    do {
        if (++n == In[0]) continue;
        sum += n;
    } while (n < In[1]);
    Out[2] = sum; // expect: 12
}
