// targets: spirv
// flags: -T ps_6_0
[[vk::ext_builtin_input(23)]] float4 main() : SV_Target { return 1; } // error: are for static variables
