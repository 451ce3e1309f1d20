// targets: dxil
// flags: -T ms_6_5 -E draw
// flags: -T as_6_5 -E spawn
// dxil: %struct.Task = type { [3 x float], i32 }
struct Task { float3 origin; bool visible; };
struct Corner { float4 position : SV_Position; };
struct Face { bool culled : SV_CullPrimitive; };
groupshared Task shared_task;

[numthreads(1, 1, 1)]
void spawn(uint group : SV_GroupID) {
    shared_task.origin = group;
    shared_task.visible = group > 2;
    DispatchMesh(1, 1, 1, shared_task);
}

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void draw(uint id : SV_GroupIndex, in payload Task task, out vertices Corner corners[3], out indices uint3 triangles[1],
          out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id].position = float4(task.origin, 1);
    corners[id].position[id] = 0;
    triangles[0] = uint3(0, 1, 2);
    faces[0].culled = !task.visible;
}
