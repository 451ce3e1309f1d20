// targets: spirv
[[vk::ext_builtin_input(24)]] static uint3 writable; // error: must be 'static const'
[[vk::ext_builtin_output(5014)]] uint supplied; // error: must be 'static'
[[vk::ext_builtin_input(24)]] [[vk::ext_builtin_output(24)]] static const uint3 both; // error: both an input and an output

[numthreads(1, 1, 1)]
void main() {}
