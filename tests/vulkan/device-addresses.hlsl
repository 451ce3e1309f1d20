// targets: spirv
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { float4 value; Link next; };
struct Constants { Link first; uint64_t result; };
[[vk::push_constant]] Constants Push;
[[vk::constant_id(7)]] const int Steps = 3;

// spirv: OpMemoryModel PhysicalStorageBuffer64
// spirv: OpTypeForwardPointer
// spirv: OpDecorate %Steps SpecId 7
// spirv: Aligned 16
[numthreads(1, 1, 1)]
void main() {
    Link link = Push.first;
    for (int i = 0; i < Steps; i++) link = link.Get().next;
    vk::RawBufferStore<float4>(Push.result, link.Get().value, 16);
}
