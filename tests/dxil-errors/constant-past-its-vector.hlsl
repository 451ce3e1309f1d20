// targets: dxil
RWStructuredBuffer<float> Out : register(u0);
float2 Extent;

[numthreads(1, 1, 1)]
void main() {
    uint axis = 1;
    Out[0] = Extent[axis++];
    Out[1] = Extent[axis]; // error: always out of bounds
}
