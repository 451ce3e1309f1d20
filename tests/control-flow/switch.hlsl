// input: 0 1 2 3 9
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint fallsThrough(uint selector) {
    uint digits = 0;
    switch (selector) {
    case 0: digits = 1;
    case 1: digits = digits * 10 + 2; break;
    default: digits = 7;
    case 2: digits = digits * 10 + 3; if (selector == 2) break;
    case 3: digits = digits * 10 + 4;
    }
    return digits;
}

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 5; ++i) Out[i] = fallsThrough(In[i]); // expect: 12 2 3 4 734
    Out[5] = fallsThrough(9); // expect: 734

    uint sum = 0;
    for (uint j = 0; j < In[4]; ++j) {
        switch (j % 3) {
        case 0: continue;
        case 1: uint shared_by_arms; shared_by_arms = 1; sum += shared_by_arms; break;
        case 2: shared_by_arms = 10; sum += shared_by_arms; break;
        }
        sum += 100;
    }
    Out[6] = sum; // expect: 633
}
