// What no validator checks: the data layout, `llvm.ident`, and the attributes of operations.
// targets: dxil
// dxil: target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
// dxil: !llvm.ident = !{!0}
// dxil: ; Function Attrs: nounwind readnone declare i32 @dx.op.threadId.i32
// dxil: ; Function Attrs: nounwind readonly declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32
// dxil: ; Function Attrs: noduplicate nounwind declare void @dx.op.barrier
// dxil: ; Function Attrs: nounwind declare void @dx.op.rawBufferStore.i32
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint before = Out[id];
    DeviceMemoryBarrier();
    Out[id + 1] = before;
}
