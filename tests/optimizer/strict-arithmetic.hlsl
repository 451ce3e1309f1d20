// flags: -Gis
// targets: dxil
// dxil-not: fast
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

[numthreads(1, 1, 1)]
void main() { Out[0] = In[0] - In[0]; } // dxil: = fsub float
