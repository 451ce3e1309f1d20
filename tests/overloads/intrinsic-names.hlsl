// As in DXC, an intrinsic that fits beats a function of the same name. A method beats the intrinsic.
// input: 5
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Pair {
    uint first, second;
    uint min(uint, uint) { return 77; }
    uint least() { return min(first, second); }
};

uint WaveActiveCountBits(bool2 pair) { return 40; }
uint max(uint, uint) { return 99; }
uint max(Pair pair) { return max(pair.first, pair.second); }

[numthreads(1, 1, 1)]
void main() {
    Pair pair = {In[0], 2};
    Out[0] = max(pair); // expect: 5
    Out[1] = pair.least(); // expect: 77
    Out[2] = WaveActiveCountBits(bool2(true, false)); // expect: 40
}
