// A horizontal Gaussian blur through group-shared memory. RADIUS makes permutations.
#ifndef RADIUS
#define RADIUS 4
#endif

static const int Width = 64;

Texture2D<float4> Source : register(t0);
RWTexture2D<float4> Result : register(u1);
groupshared float4 Row[Width + 2 * RADIUS];

[numthreads(Width, 1, 1)]
void main(int2 pixel : SV_DispatchThreadID, int lane : SV_GroupIndex) {
    for (int i = lane; i < Width + 2 * RADIUS; i += Width) {
        Row[i] = Source[int2(max(pixel.x - lane + i - RADIUS, 0), pixel.y)];
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    float total = 0;
    [unroll] for (int offset = -RADIUS; offset <= RADIUS; offset++) {
        float weight = exp(-2.0 * offset * offset / (RADIUS * RADIUS));
        sum += weight * Row[lane + RADIUS + offset];
        total += weight;
    }
    Result[pixel] = sum / total;
}
