// input: 1.0 inf
// dxil: = fadd float
// spirv: NoContraction
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

float cancel(float small) { return (small + 1e10) - 9.9e9; }

[numthreads(1, 1, 1)]
void main() {
    precise float lost = cancel(In[0]);
    Out[0] = lost - cancel(0); // expect: 0.0
    precise float undefined = In[1] * 0;
    Out[1] = undefined; // dxil: = fmul float // spirv: OpFMul
}
