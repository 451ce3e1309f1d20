// targets: spirv
// flags: -fspv-target-env=vulkan1.1
[[vk::ext_instruction(60000)]] uint Future(uint x);
[[vk::ext_instruction(999, "GLSL.std.450")]] float PastTheSet(float x);
[[vk::ext_instruction(13, "GLSL.std.450")]] float TwoSines(float x, float y);
[[vk::ext_instruction(58, "GLSL.std.450")]] uint PackThree(float3 x);
[[vk::ext_instruction(/* OpIAdd */ 128)]] void NoSum(uint x, uint y);
[[vk::ext_instruction(/* OpIAdd */ 128)]] uint AddLiteral(uint x, [[vk::ext_literal]] uint y);
[[vk::ext_instruction(/* OpFAdd */ 129)]] uint AddAsFloats(uint x, uint y);
[[vk::ext_instruction(/* OpBitFieldUExtract */ 203)]] uint Field(uint bits, uint offset, float count);
[[vk::ext_instruction(/* OpKill */ 252)]] void Kill();
[[vk::ext_instruction(/* OpGroupNonUniformElect */ 333)]] bool Elect(uint scope);
[[vk::ext_instruction(/* OpReadClockKHR */ 5056)]] uint2 Clock(uint scope);
[[vk::ext_instruction(/* OpLoad */ 61)]]
uint Read([[vk::ext_reference]] uint place, [[vk::ext_literal]] uint access, [[vk::ext_literal]] uint alignment);
typedef vk::SpirvType</* OpTypeVector */ 23, 20, 4, uint, vk::Literal<vk::integral_constant<uint, 5> > > Five;
[[vk::ext_instruction(/* OpUndef */ 1)]] Five AnyFive();
[[vk::ext_instruction(/* OpStore */ 62)]] void Write([[vk::ext_reference]] uint place, float value);
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const float3 Groups; // error: built-in 24 must give a uint3
struct Unplaced { float x; };
typedef vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, 5349> >, Unplaced> Address;
[[vk::ext_instruction(/* OpUndef */ 1)]] Address AnyAddress();

RWStructuredBuffer<uint> Out;
groupshared uint Shared;

[numthreads(1, 1, 1)]
void main(uint x : SV_GroupIndex) {
    Out[0] = Future(x); // error: opcode 60000 is unknown
    Out[1] = PastTheSet(x); // error: instruction 999 of 'GLSL.std.450' is unknown
    Out[2] = TwoSines(x, x); // error: does not take these operands
    Out[3] = PackThree(x); // error: needs operand 1 to be a float2
    NoSum(x, x); // error: OpIAdd does not give this kind of result
    Out[4] = AddLiteral(x, 1); // error: OpIAdd does not take these operands
    Out[5] = AddAsFloats(x, x); // error: OpFAdd must give floats
    Out[6] = Field(x, 1, 2); // error: needs operand 3 to be an integer
    Out[7] = Elect(x); // error: needs operand 1 to be a constant 32-bit integer
    Out[8] = Clock(3).x; // error: add [[vk::ext_capability(5055)]]
    Out[9] = Read(Shared, /* Aligned */ 2, 3); // error: a power of two
    Write(Shared, Groups.x); // error: needs operand 2 to be of the type that the first operand refers to
    Out[10] = Read(Shared, /* Aligned */ 2, 2); // error: at least the size of each scalar
    AnyAddress(); // error: needs an Offset decoration
    AnyFive(); // error: OpTypeVector needs operand 2 to be 2, 3 or 4
    vk::ext_execution_mode(/* LocalSizeHint */ 18, 1); // error: execution mode 18 does not take these operands
    Kill(); // error: OpKill would end the block
}
