// targets: dxil
// flags: -T lib_6_8
struct Work { uint item; };
export void Forward(NodeOutput<Work> next) {} // error: a node's records
