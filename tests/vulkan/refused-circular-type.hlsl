// targets: spirv
[[vk::ext_type_def(7, /* OpTypeRuntimeArray */ 29)]] void DefineList([[vk::ext_reference]] vk::ext_type<7> element);
[[vk::ext_instruction(/* OpUndef */ 1)]] vk::ext_type<7> AnyList();
static vk::ext_type<7> List;

[numthreads(1, 1, 1)]
void main() {
    DefineList(List);
    AnyList(); // error: made of itself
}
