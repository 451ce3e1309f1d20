// targets: dxil
Buffer<uint> Wide[4] : register(t0);
Buffer<uint> Inside : register(t3); // error: resource 'Inside' overlaps resource 'Wide' at register t3
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Wide[1][0] + Inside[0]; }
