// targets: spirv
// flags: -T ps_6_1
// spirv: BuiltIn ViewIndex
// spirv: Flat
float4 main(float view : SV_ViewID) : SV_Target { return view; }
