// targets: spirv
RaytracingAccelerationStructure Scene;
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(Scene, 0x400, 1, (RayDesc)0); // error: a ray flag
    Out[0] = query.Proceed();
}
