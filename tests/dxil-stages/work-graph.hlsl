// targets: dxil
// flags: -T lib_6_8
// dxil: %dx.types.NodeRecordInfo { i32 97, i32 12 }
// dxil: %dx.types.NodeRecordInfo { i32 38, i32 4 }
// dxil: = !{i32 4, i32 5, i32 2}
// dxil: = !{!"leaves", i32 0}
struct Work { uint seed; uint2 grid : SV_DispatchGrid; };
struct Leaf { uint value; };

[shader("node")]
[NodeMaxDispatchGrid(4, 4, 1)]
[numthreads(2, 1, 1)]
void root(DispatchNodeInputRecord<Work> work, [MaxRecords(2)] NodeOutput<Leaf> leaves) {
    ThreadNodeOutputRecords<Leaf> leaf = leaves.GetThreadNodeOutputRecords(1);
    leaf.Get().value = work.Get().seed;
    leaf.OutputComplete();
}
