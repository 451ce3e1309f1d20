// targets: spirv
// input: 0xabcd
// expect: 0xbc
[[vk::ext_instruction(/* OpBitFieldUExtract */ 203)]] uint Field(uint bits, uint offset, uint count);
// spirv: OpExtension "SPV_GOOGLE_user_type"
[[vk::ext_decorate_string(/* UserTypeGOOGLE */ 5636, "words")]]
StructuredBuffer<uint> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);

// spirv: OpBitFieldUExtract
[numthreads(1, 1, 1)]
void main() { Out[0] = Field(In[0], 4, 8); }
