// input: 4
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

static uint first = In[0] + 1;
static const uint second = first * 2;
static uint zeroed[4];

uint next(uint start) {
    static uint counter = start;
    return counter++;
}

[numthreads(1, 1, 1)]
void main() {
    first = 0;
    Out[0] = second; // expect: 10
    zeroed[In[0] - 1] = 1;
    Out[1] = zeroed[3] + zeroed[2]; // expect: 1
    next(In[0]);
    Out[2] = next(100); // expect: 5
}
