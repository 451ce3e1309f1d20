RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const float zero = 0, nan = asfloat(0x7fc00000);
    Out[0] = asuint(-zero); // expect: 0x80000000
    Out[1] = asuint(1 / -zero); // expect: 0xff800000
    Out[2] = nan != nan; // expect: 1
    Out[3] = !(nan < 1) && !(nan >= 1); // expect: 1
    Out[4] = asuint(max(nan, 2.0f)); // expect: 0x40000000
    Out[5] = asuint(saturate(nan)); // expect: 0
    Out[6] = asuint(asfloat(0x7fa00001)); // expect: 0x7fa00001
}
