// Reflection names a base by its template, without the arguments.
// targets: dxil
// dxil: } Handle;
RWStructuredBuffer<uint> Out : register(u0);

template <typename T, uint Slot> struct Handle { uint index; };
struct Image : Handle<float4, 3> {};
cbuffer Frame : register(b2) { Image Sky; };

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Sky.index;
}
