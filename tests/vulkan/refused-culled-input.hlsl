// targets: spirv
// flags: -T ps_6_5
float main(bool culled : SV_CullPrimitive) : SV_Target { return culled; } // error: as an input
