// Outputs depend on inputs through data, through branches and through memory.
// targets: dxil
// flags: -T vs_6_1
// dxil: Outputs dependent on ViewId: { 1 }
// dxil: output 0 depends on inputs: { 0 }
// dxil: output 2 depends on inputs: { 1 }
// dxil: output 3 depends on inputs: { 2, 4 }
// dxil: [8 x i32] [i32 5, i32 4, i32 2, i32 1, i32 4, i32 8, i32 0, i32 8]
float4 main(float3 place : PLACE, uint slot : SLOT, uint view : SV_ViewID) : SV_Position {
    float chosen = 1;
    [branch] if (place.y > 0) chosen = 2;
    float cells[2] = { 0, 0 };
    cells[slot] = place.z;
    return float4(place.x, view, chosen, cells[1]);
}
