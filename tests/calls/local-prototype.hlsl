// input: 5
// expect: 10 15
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Counter {
    uint count;
    uint tripled() {
        uint thrice(uint);
        return thrice(count);
    }
};

[numthreads(1, 1, 1)]
void main() {
    uint twice(uint value);
    Out[0] = twice(In[0]);
    Counter counter = { In[0] };
    Out[1] = counter.tripled();
}

uint twice(uint value) { return 2 * value; }
uint thrice(uint value) { return 3 * value; }
