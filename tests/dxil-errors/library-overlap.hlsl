// targets: dxil
// flags: -T lib_6_3
Buffer<float> Near : register(t1);
Buffer<float> Far : register(t1); // error: overlap
export float Span() { return Far[0] - Near[0]; }
