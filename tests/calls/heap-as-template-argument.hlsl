// dxil: createHandleFromHeap(i32 218, i32 3,
// spirv: ResourceDescriptorHeap
template <typename Heap> void mark(Heap heap, uint index) {
    RWStructuredBuffer<uint> flags = heap[index];
    flags[0] = 1;
}

[numthreads(1, 1, 1)]
void main() { mark(ResourceDescriptorHeap, 3); }
