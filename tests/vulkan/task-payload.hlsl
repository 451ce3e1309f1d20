// targets: spirv
// flags: -T as_6_5
struct Task { uint first; };
groupshared Task Shared;

// spirv: %Shared = OpVariable %_ptr_TaskPayloadWorkgroupEXT_Task
// spirv: OpEmitMeshTasksEXT %uint_2 %uint_1 %uint_1 %Shared
[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    Shared.first = group;
    DispatchMesh(2, 1, 1, Shared);
}
