// targets: dxil
// flags: -T lib_6_8
// The validator expects the runtime data to say that this needs shader model 6.8.
// dxil: @dx.op.barrierByMemoryType(i32 244, i32 1, i32 0)
export void Nothing() { Barrier(UAV_MEMORY, 0); }
