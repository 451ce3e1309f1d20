// flags: -T vs_6_0
// dxil: SV_ClipDistance 1
// spirv: BuiltIn ClipDistance
float4 Near, Far;

[clipplanes(Near, Far)]
float4 main(float4 position : POSITION) : SV_Position {
    return position;
}
