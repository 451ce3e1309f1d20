// targets: dxil
// flags: -T ps_6_0
Texture2D Typed : register(t0); // error: needs a descriptor table
ByteAddressBuffer Hidden : register(t1); // error: is not fully bound

[RootSignature("SRV(t0), SRV(t1, visibility = SHADER_VISIBILITY_VERTEX)")]
float4 main() : SV_Target { return Typed[uint2(0, 0)] + Hidden.Load(0); }
