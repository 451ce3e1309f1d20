// From HLSL 202x a literal has a type of its own.
// flags: -HV 202x
RWStructuredBuffer<uint> Out : register(u0);

static_assert(std::is_same<decltype(1), int>::value, "");
static_assert(std::is_same<decltype(0xffffffff), uint>::value, "");
static_assert(std::is_same<decltype(1.0), float>::value, "");

[numthreads(1, 1, 1)]
void main() {
    auto all = 0xffffffff;
    Out[0] = all + 2; // expect: 1
}
