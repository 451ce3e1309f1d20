// input: 0xabc
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

enum Mode : uint { Off, Low, High };

struct Packed {
    uint low : 4;
    int middle : 4;
    uint : 2;
    Mode mode : 2;
    uint rest : 28;
};

[numthreads(1, 1, 1)]
void main() {
    Packed packed = (Packed)0;
    packed.low = In[0];
    packed.middle = In[0] >> 4;
    packed.mode = High;
    Out[0] = packed.low; // expect: 12
    Out[1] = packed.middle; // expect: -5
    Out[2] = packed.mode; // expect: 2
    Out[3] = sizeof(Packed); // expect: 8
}
