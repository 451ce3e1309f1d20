// flags: -D ONE=In[0]
// flags: -D ONE=1.0f
// input: 1.0
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const float one = ONE;
    const float3 a = float3(1, 2, 2) * one, up = float3(0, one, 0);
    Out[0] = length(a) + distance(a, a + 4 * up); // expect: 7.0
    Out[1] = normalize(a).y; // expect: 0.666667
    Out[2] = dot(cross(a, up), float3(100, 10, 1)); // expect: -199.0
    Out[3] = reflect(a, up).y + faceforward(up, a, up).y; // expect: -3.0
    Out[4] = refract(float3(0.6, -0.8, 0), up, 0.5).y; // expect: -0.953939
    Out[5] = refract(float3(0.6, -0.8, 0), up, 2).x; // expect: 0.0
    Out[6] = lit(one, 0.5, 2).z; // expect: 0.25

    const float2x3 wide = float2x3(1, 2, 3, 4, 5, 6) * one;
    Out[7] = mul(wide, a).y; // expect: 26.0
    Out[8] = mul(a.xy, wide).z; // expect: 15.0
    Out[9] = mul(wide, transpose(wide))._m01; // expect: 32.0
    Out[10] = determinant(float4x4(2, 0, 1, 3, 1, 1, 0, 2, 0, 4, 1, 1, 3, 0, 2, one)); // expect: -20.0
}
