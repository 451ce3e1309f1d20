// targets: dxil
// flags: -T ps_6_0
Texture2D Image;
Texture2D<uint> Labels;
SamplerState Blend;
RWStructuredBuffer<float> Out;

float4 main(float4 position : SV_Position, int2 shift : SHIFT) : SV_Target {
    float unset;
    Out[0] = unset; // error: never set
    float4 sum = Image.Sample(Blend, position.xy, shift); // error: must be a constant
    sum += EvaluateAttributeCentroid(position); // error: other than its position
    return sum + Image.Load(0, int2(8, 0)); // error: from -8 to 7
}
