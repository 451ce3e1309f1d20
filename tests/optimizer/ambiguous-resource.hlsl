RWStructuredBuffer<float4> Out : register(u0);
Texture2D<float4> Day, Night;

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Texture2D<float4> sky = Day;
    if (index > 3) sky = Night; // error: more than one global resource
    Out[index] = sky[uint2(0, 0)];
}
