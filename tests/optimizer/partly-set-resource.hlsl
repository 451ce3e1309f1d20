// targets: dxil
RWStructuredBuffer<float4> Out : register(u0);
Texture2D<float4> Day;

bool find(uint index, out Texture2D<float4> found) {
    if (index > 5) return false;
    found = Day;
    return true;
}

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Texture2D<float4> guarded, sky;
    if (find(index, guarded)) Out[8] = guarded[uint2(1, 1)];
    if (index > 3) sky = Day; // error: set on only some of these paths
    Out[index] = sky[uint2(0, 0)];
}
