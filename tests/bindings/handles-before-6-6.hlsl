// targets: dxil
// flags: -T cs_6_5
// dxil: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 5, i1 false)
// dxil-not: annotateHandle
RWBuffer<float4> Out : register(u5, space3);

[numthreads(1, 1, 1)]
void main() { Out[0] = 1; }
