// targets: spirv
// flags: -T ps_6_0
[[vk::image_format("r32ui")]] RWTexture2D<float> Image;  // error: does not fit

float4 main([[vk::location(2)]] float2x2 a : A,
            [[vk::location(3)]] float b : B,  // error: location 3 is already taken by 'A'
            float c : C)  // error: needs a vk::location
    : SV_Target {
    return a[0][0] + b + c;
}
