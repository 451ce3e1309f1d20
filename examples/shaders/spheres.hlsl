// Lit spheres, traced in a pixel shader over one triangle that covers the screen.
#include "lighting.hlsli"

struct Varyings {
    float4 clip : SV_Position;
    float2 screen : SCREEN;
};

Varyings cover(uint vertex : SV_VertexID) {
    float2 corner = float2(vertex & 1, vertex >> 1) * 4 - 1;
    Varyings result = {float4(corner, 0, 1), corner * float2(2, -1)};
    return result;
}

static const int SphereCount = 4;
static const float3 Colors[SphereCount] = {{0.8, 0.1, 0.05}, {1.0, 0.7, 0.2}, {0.1, 0.5, 0.2}, {0.1, 0.25, 0.8}};

// The distance to the nearest sphere, or to the floor, whose index is SphereCount.
float Trace(float3 origin, float3 direction, out int index, out float3 normal) {
    float nearest = direction.y < 0 ? -origin.y / direction.y : 1e4;
    index = SphereCount;
    normal = float3(0, 1, 0);
    for (int i = 0; i < SphereCount; i++) {
        float3 fromCenter = origin - float3(2.2 * i - 3.3, 1, 0);
        float along = dot(fromCenter, direction);
        float inside = along * along - dot(fromCenter, fromCenter) + 1;
        float reach = -along - sqrt(max(inside, 0));
        if (inside > 0 && reach > 1e-3 && reach < nearest) {
            nearest = reach;
            index = i;
            normal = fromCenter + reach * direction;
        }
    }
    return nearest;
}

float4 main(Varyings input) : SV_Target {
    float3 eye = float3(0, 2.5, -12);
    float3 direction = normalize(float3(input.screen + float2(0, -0.65), 5));
    int index;
    Surface surface;
    surface.position = eye + direction * Trace(eye, direction, index, surface.normal);
    surface.toEye = -direction;
    surface.albedo = index < SphereCount ? Colors[index] : 0.4;
    surface.roughness = 0.25 + 0.12 * index;
    surface.metalness = 0;

    Light light = {float3(-5, 8, -6), 30, float3(700, 660, 600), 0, (float4x4)0};
    float3 unused;
    Trace(surface.position, normalize(light.position - surface.position), index, unused);
    float3 direct = index == SphereCount ? Illuminate(surface, light) : 0;
    return float4(ToDisplay(direct + 0.04 * surface.albedo), 1);
}
