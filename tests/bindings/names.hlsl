// Resources keep their names, and a dead resource overlaps nothing.
// targets: dxil
// flags: -T ps_6_0
// dxil: ; Frame cbuffer NA NA CB0 cb0 1
// dxil: ; Linear sampler NA NA S0 s2 1
// dxil: ; Layers texture f32 2d T0 t1,space4 3
// dxil: ; Hits UAV struct r/w+cnt U0 u0 1
// dxil: !"Layers", i32 4, i32 1, i32 3, i32 2
// dxil-not: Unused
cbuffer Frame { uint layer; }
Texture2D Layers[3] : register(t1, space4);
Texture2D Unused : register(t2, space4);
SamplerState Linear : register(s2);
AppendStructuredBuffer<uint> Hits;

float4 main(float2 uv : UV) : SV_Target {
    Hits.Append(layer);
    return Layers[layer].Sample(Linear, uv);
}
