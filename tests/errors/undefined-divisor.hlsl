// Dividing by a value that was never set is undefined, but it compiles.
// dxil: define void @main()
// spirv: OpEntryPoint GLCompute
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float2x2 unset;
    Out[0] = (1 / unset)._11;
}
