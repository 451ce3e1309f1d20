// Implicit registers fill the gaps that live resources leave, and `$Globals` is the first constant buffer.
// targets: dxil
// dxil: ; $Globals cbuffer NA NA CB0 cb0 1
// dxil: ; Early cbuffer NA NA CB1 cb1 1
// dxil: ; Pair texture u32 buf T0 t2 2
// dxil: ; Single texture u32 buf T2 t0 1
cbuffer Early { uint early; }
uint late;
Buffer<uint> Dead;
Buffer<uint> Pair[2];
Buffer<uint> Fixed : register(t1);
Buffer<uint> Single;
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Pair[early][0] + Fixed[late] + Single[0]; }
