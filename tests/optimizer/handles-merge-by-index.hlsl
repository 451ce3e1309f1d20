// dxil: i1 true) ; CreateHandleFromBinding
// dxil-not: phi %dx.types.Handle
// spirv: NonUniform
RWStructuredBuffer<float4> Out : register(u0);
Texture2D<float4> Layers[8];

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Texture2D<float4> layer = Layers[0];
    for (uint i = 0; i < index; ++i) {
        if (Out[i].x > 0) layer = Layers[NonUniformResourceIndex(i) + 1];
    }
    Out[index] = layer[uint2(0, 0)];
}
