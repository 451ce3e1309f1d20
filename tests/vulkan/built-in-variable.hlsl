// targets: spirv
// spirv: BuiltIn NumWorkgroups
// expect: 3
RWStructuredBuffer<uint> Out : register(u0);
[[vk::ext_builtin_input(24)]] static const uint3 groups;

[numthreads(1, 1, 1)]
void main() { Out[0] = groups.x + groups.y + groups.z; }
