// targets: dxil
// flags: -T vs_6_0
void main(out float4 position : SV_Position) { // error: not all components of 'SV_Position'
    position.xyz = 0;
}
