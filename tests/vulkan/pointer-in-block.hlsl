// targets: spirv
#if __has_feature(hlsl_vk_buffer_pointer)
cbuffer Addresses { vk::BufferPointer<int> Result; };
#endif

// spirv: OpMemberName %type_Addresses 0 "Result"
// spirv-not: OpUndef
[numthreads(1, 1, 1)]
void main() { Result.Get() = 1; }
