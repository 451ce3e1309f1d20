// An offset must be constant, so the loop is unrolled though nothing asks for it.
// flags: -O3
// flags: -Od
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Grid : register(t3);

[numthreads(1, 1, 1)]
void main() {
    float sum = 0;
    for (int y = 0; y < 3; ++y)
        for (int x = -1; x <= 1; ++x) sum += Grid.Load(int3(1, 0, 0), int2(x, y)).z;
    Out[0] = sum; // expect: 45.0
}
