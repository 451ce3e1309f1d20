// input: 1.0 1e10 inf
// dxil: = fadd float
// spirv: NoContraction
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

float cancel(float small, float large) { return (small + large) - large; }

[numthreads(1, 1, 1)]
void main() {
    precise float lost = cancel(In[0], In[1]);
    Out[0] = lost; // expect: 0.0
    precise float undefined = In[2] * 0;
    Out[1] = undefined; // dxil: = fmul float // spirv: OpFMul
}
