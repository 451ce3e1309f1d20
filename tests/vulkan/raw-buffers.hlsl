// targets: spirv
// flags: -enable-16bit-types
// input: 0x00020001 0x00040003 5 6 7 8
// expect: 2 3 7 6 0x00090000 0x00040003 5
struct Mixed { uint16_t3 small; uint2x2 square; };
ByteAddressBuffer In : register(t1);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Mixed mixed = In.Load<Mixed>(0);
    Out.Store4(0, uint4(mixed.small.yz, mixed.square[0][1], mixed.square[1][0]));
    Out.Store<uint16_t>(18, 9);
    Out.Store<uint64_t>(20, In.Load<uint64_t>(0) >> 32 | uint64_t(5) << 32);
}
