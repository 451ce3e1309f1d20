// targets: dxil
// flags: -T lib_6_7
// dxil: define void @"\01?shade@@YAXUHit@@UBuiltInTriangleIntersectionAttributes@@@Z"(%struct.Hit*, %struct.BuiltInTriangleIntersectionAttributes*)
// dxil: @"\01?Scene@@3URaytracingAccelerationStructure@@A" = external constant %dx.types.Handle
// dxil: i32 8, i32 10, i32 6, i32 12, i32 7, i32 8
// dxil: = !{i32 0, i32 545}
struct [raypayload] Hit { float3 color : read(caller) : write(closesthit, miss); };
RaytracingAccelerationStructure Scene : register(t0);
RWTexture2D<float3> Image : register(u0);
GlobalRootSignature Bindings = { "SRV(t0), DescriptorTable(UAV(u0))" };
TriangleHitGroup Group = { "", "shade" };
SubobjectToExportsAssociation Association = { "Bindings", "trace;Group" };

[shader("raygeneration")]
void trace() {
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 10 };
    Hit hit;
    TraceRay(Scene, 0, 0xff, 0, 1, 0, ray, hit);
    Image[DispatchRaysIndex().xy] = hit.color;
}

[shader("closesthit")]
void shade(inout Hit hit, BuiltInTriangleIntersectionAttributes attributes) {
    hit.color = float3(attributes.barycentrics, ObjectToWorld4x3()[3][1]);
}
