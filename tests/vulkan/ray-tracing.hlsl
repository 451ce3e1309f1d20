// targets: spirv
// flags: -T lib_6_5
struct Payload { float3 color; };
struct Record { float3 tint; };
RaytracingAccelerationStructure Scene;
[[vk::shader_record_ext]] ConstantBuffer<Record> Own;

// spirv: OpEntryPoint ClosestHit
// spirv: OpTraceRayKHR
// spirv: OpVariable %_ptr_ShaderRecordBuffer
[shader("closesthit")]
void Bounce(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    RayDesc ray = {WorldRayOrigin(), 0, ObjectToWorld3x4()[0].xyz, RayTCurrent()};
    Payload next = {hit.barycentrics, 0};
    TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, next);
    payload.color = next.color * Own.tint;
}

// spirv: OpIgnoreIntersectionKHR
[shader("anyhit")]
void Cut(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x > 0.5) IgnoreHit();
}
