// A table of halves is an aggregate, because LLVM 3.7 has no packed form for it.
// targets: dxil
// flags: -enable-16bit-types
// input: 1
// expect: 2.5
// dxil: -i8:8-i16:16-i32:32-i64:64-f16:16-
// dxil: Use native low precision
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const half table[3] = { 1.5, 2.5, 3.5 };
    Out[0] = table[In[0]];
}
