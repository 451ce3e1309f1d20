// input: 4
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Sample {
    uint id;
    struct {
        uint mips[2][2];
        uint weight;
    };
    uint total() { return id + weight + mips[1][0]; }
};

[numthreads(1, 1, 1)]
void main() {
    Sample sample = {1, 2, 3, In[0], 5, 60};
    sample.mips[1][0] += 10;
    Out[0] = sample.total(); // expect: 75
}
