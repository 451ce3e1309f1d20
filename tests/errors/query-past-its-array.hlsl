RaytracingAccelerationStructure Scene;

void trace(uint which) {
    RayQuery<RAY_FLAG_NONE> queries[2];
    queries[which].TraceRayInline(Scene, 0, 255, (RayDesc)1); // error: never given
}

[numthreads(1, 1, 1)]
void main() { trace(2); }
