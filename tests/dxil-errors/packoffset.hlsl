// targets: dxil
cbuffer Placed {
    float4 color : packoffset(c0);
    float alpha : packoffset(c0.w); // error: overlaps 'color'
}
RWStructuredBuffer<float4> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = color * alpha; }
