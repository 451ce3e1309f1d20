// Each value is checked as computed at run time, and as folded.
// flags: -D TWO=In[0]
// flags: -D TWO=2.0f
// input: 2.0
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const float two = TWO;
    Out[0] = atan2(two, -two); // expect: 2.356194
    Out[1] = atan2(-two, -two); // expect: -2.356194
    Out[2] = atan2(-two, two - 2); // expect: -1.570796
    Out[3] = exp(two); // expect: 7.389056
    Out[4] = log(two) + log10(two * 50); // expect: 2.693147
    Out[5] = pow(two, 3.5); // expect: 11.313708
    Out[6] = fmod(-7.5, two); // expect: -1.5
    Out[7] = ldexp(3, two); // expect: 12.0
    Out[8] = smoothstep(1, 5, two); // expect: 0.15625
    Out[9] = lerp(10, 20, two); // expect: 30.0
    Out[10] = step(two, 2) + 2 * step(3, two); // expect: 1.0
    Out[11] = sign(-two) + clamp(two, 3, 4); // expect: 2.0
    Out[12] = degrees(two) + radians(two * 90); // expect: 117.733152
    Out[13] = round(two + 0.5) + rcp(two); // expect: 2.5
    float exponent, whole;
    Out[14] = frexp(two * 3, exponent); // expect: 0.75
    Out[15] = exponent; // expect: 3.0
    Out[16] = modf(-two - 0.25, whole); // expect: -0.25
    Out[17] = whole; // expect: -2.0
}
