// targets: dxil
// dxil: @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 5, i32 5, i32 3, i8 1 }, i32 5, i1 false)
// dxil: %dx.types.ResourceProperties { i32 4106, i32 1033 }
// dxil: %dx.types.ResBind { i32 2, i32 -1, i32 1, i8 0 }
// dxil: , i1 true) ; CreateHandleFromBinding
RWBuffer<float4> Out : register(u5, space3);
Buffer<float4> All[] : register(t2, space1);

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) { Out[id] = All[NonUniformResourceIndex(id)][0]; }
