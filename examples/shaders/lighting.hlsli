// A small physically based lighting library, shared by the example shaders.
#pragma once

static const float Pi = 3.14159265;

struct Light {
    float3 position;
    float range;
    float3 color;
    uint shadowLayer;
    float4x4 worldToShadow;
};

struct Surface {
    float3 position;
    float3 normal;
    float3 toEye;
    float3 albedo;
    float roughness;
    float metalness;

    float3 Reflectance() { return lerp(0.04, albedo, metalness); }

    // The share of light from a direction that leaves toward the eye.
    float3 Scatter(float3 toLight) {
        float3 halfway = normalize(toLight + toEye);
        float facingLight = saturate(dot(normal, toLight));
        float facingEye = abs(dot(normal, toEye)) + 1e-4;
        float facingHalfway = saturate(dot(normal, halfway));
        float alpha = roughness * roughness;
        float spread = facingHalfway * facingHalfway * (alpha * alpha - 1) + 1;
        float distribution = alpha * alpha / (Pi * spread * spread);
        float visibility = 0.5 / lerp(2 * facingLight * facingEye, facingLight + facingEye, alpha);
        float3 fresnel = lerp(Reflectance(), 1, pow(1 - saturate(dot(halfway, toEye)), 5));
        return (albedo * (1 - metalness) / Pi + distribution * visibility * fresnel) * facingLight;
    }
};

float3 Illuminate(Surface surface, Light light) {
    float3 toLight = light.position - surface.position;
    float distanceSquared = dot(toLight, toLight);
    float fade = saturate(1 - distanceSquared / (light.range * light.range));
    return surface.Scatter(normalize(toLight)) * light.color * fade * fade / distanceSquared;
}

template <int Radius>
float SoftShadow(Texture2DArray<float> depths, SamplerComparisonState compare, Light light, float3 position) {
    float4 projected = mul(light.worldToShadow, float4(position, 1));
    projected.xyz /= projected.w;
    float3 coordinate = float3(projected.xy * float2(0.5, -0.5) + 0.5, light.shadowLayer);
    float lit = 0;
    [unroll] for (int y = -Radius; y <= Radius; y++) {
        [unroll] for (int x = -Radius; x <= Radius; x++) {
            lit += depths.SampleCmpLevelZero(compare, coordinate, projected.z, int2(x, y));
        }
    }
    return lit / ((2 * Radius + 1) * (2 * Radius + 1));
}

float3 ToDisplay(float3 radiance) { return pow(radiance / (1 + radiance), 1 / 2.2); }
