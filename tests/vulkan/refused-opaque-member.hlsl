// targets: spirv
typedef vk::SpirvOpaqueType</* OpTypeVector */ 23, float, vk::Literal<vk::integral_constant<uint, 2> > > Pair;
cbuffer Constants { Pair Both; float Scale; } // error: has no size
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Scale; }
