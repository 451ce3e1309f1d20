// input: 1 0x40000000 0x40400000 0x40800000 0x1234 0x5678
// expect: 14.0 120.0 4.0
// dxil: %14 = fadd fast float %10, %13
// dxil: %23 = select i1 %22, i32 %17, i32 %19
// dxil: %27 = call float @dx.op.unary.f32(i32 24, float %13)
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float k = asfloat(In[1]), a = asfloat(In[2]), b = asfloat(In[3]);
    Out[0] = a * k + b * k;
    float first = In[4] & 255, second = In[5] & 255;
    Out[1] = In[0] == 0 ? first : second;
    [branch] if (In[0] == 1) {
        Out[2] = sqrt(b) * 2;
    } else {
        Out[3] = sqrt(b) + 1;
    }
}
