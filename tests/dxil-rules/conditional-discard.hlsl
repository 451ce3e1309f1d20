// targets: dxil
// flags: -T ps_6_0
// dxil: discard(i32 82, i1 %
// dxil-not: br
float4 main(float4 color : COLOR) : SV_Target {
    clip(color.a - 0.5);
    return color;
}
