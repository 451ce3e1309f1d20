// flags: -T ps_6_6
Texture2D Image;

float4 main(int3 texel : TEXEL, int2 offset : OFFSET) : SV_Target {
    return Image.Load(texel, offset); // error: 6.7
}
