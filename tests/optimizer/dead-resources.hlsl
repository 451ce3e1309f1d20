// dxil-not: Unread
// spirv-not: Unread
// dxil: Out
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> Unread;

float both(bool isWanted, uint count) {
    float sum = 0, unused[4];
    for (uint i = 0; i < count; ++i) unused[i & 3] = sum += Unread[i];
    return isWanted ? sum : 2;
}

[numthreads(1, 1, 1)]
void main(uint count : SV_GroupIndex) { Out[0] = both(false, count); } // expect: 2.0
