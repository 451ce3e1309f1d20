// targets: dxil
// flags: -T gs_6_0
// dxil: ; m1:SIZE 0 x 0 NONE float x
// dxil: @dx.op.emitStream(i32 97, i8 1)
// dxil: = !{i32 2, i32 3, i32 3, i32 1, i32 2}
struct Corner { float4 position : SV_Position; };
struct Size { float size : SIZE; };

[maxvertexcount(3)]
[instance(2)]
void main(line Corner ends[2], uint copy : SV_GSInstanceID, inout PointStream<Corner> corners, inout PointStream<Size> sizes) {
    corners.Append(ends[copy]);
    Size size = { distance(ends[0].position, ends[1].position) };
    sizes.Append(size);
}
