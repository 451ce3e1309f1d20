// targets: dxil
// flags: -T ps_6_2 -enable-16bit-types
Texture2D<unorm half4> Color; // error: cannot have a 16-bit type
float4 main() : SV_Target { return Color.Load(0); }
