// As in DXC, for DXIL only -Zpr gives an orientation to a matrix that is a template's argument.
// targets: dxil
// input: 1 2 3 4
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<row_major uint2x2> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0]._12; // expect: 3
}
