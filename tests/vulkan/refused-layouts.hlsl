// targets: spirv
struct Light { [[vk::ext_decorate(/* Offset */ 35, 0)]] float power; }; // error: set it with vk::offset
ConstantBuffer<Light> Sun;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Sun.power;
    Out[1] = vk::RawBufferLoad<float>(64, 12); // error: a power of two, not 12
}
