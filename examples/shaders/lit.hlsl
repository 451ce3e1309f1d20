// A textured mesh under point lights. SHADOW_RADIUS and FOG make permutations.
#include "lighting.hlsli"

#ifndef SHADOW_RADIUS
#define SHADOW_RADIUS 1
#endif

cbuffer Scene : register(b0) {
    float4x4 ObjectToWorld;
    float4x4 WorldToClip;
    float3 Eye;
    uint LightCount;
    float3 FogColor;
    float FogDensity;
};
StructuredBuffer<Light> Lights : register(t1);
Texture2D<float3> Albedo : register(t2);
Texture2D<float2> Finish : register(t3);
Texture2DArray<float> ShadowDepths : register(t4);
SamplerState Trilinear : register(s5);
SamplerComparisonState Nearer : register(s6);

struct Varyings {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Varyings transform(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    float4 world = mul(ObjectToWorld, float4(position, 1));
    Varyings result = {mul(WorldToClip, world), world.xyz, mul((float3x3)ObjectToWorld, normal), uv};
    return result;
}

float4 main(Varyings input) : SV_Target {
    Surface surface = {
        input.position, normalize(input.normal), normalize(Eye - input.position),
        Albedo.Sample(Trilinear, input.uv), Finish.Sample(Trilinear, input.uv)
    };
    float3 radiance = 0.02 * surface.albedo;
    for (uint i = 0; i < LightCount; i++) {
        float lit = SoftShadow<SHADOW_RADIUS>(ShadowDepths, Nearer, Lights[i], surface.position);
        radiance += lit * Illuminate(surface, Lights[i]);
    }
#if FOG
    radiance = lerp(FogColor, radiance, exp(-FogDensity * distance(Eye, surface.position)));
#endif
    return float4(ToDisplay(radiance), 1);
}
