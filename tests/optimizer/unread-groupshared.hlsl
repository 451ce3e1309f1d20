// targets: dxil
// input: 4 9
// expect: 4
// dxil-not: x double]
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Entry { uint key; double weight; };
groupshared Entry entries[2];

[numthreads(1, 1, 1)]
void main() {
    Entry entry = { In[0], In[1] };
    entries[In[2]] = entry;
    GroupMemoryBarrierWithGroupSync();
    Out[0] = entries[0].key;
}
