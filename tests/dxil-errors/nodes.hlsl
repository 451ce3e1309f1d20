// targets: dxil
// flags: -T lib_6_8
struct Work { uint value; };

[shader("node")]
[NodeLaunch("thread")]
void leaf(ThreadNodeInputRecord<Work> work,
          uint id : SV_GroupIndex) {} // error: has no 'SV_GroupIndex'
