// targets: dxil
// flags: -T gs_6_0
struct Corner { float4 position : SV_Position; };

// dxil: i8 0, i32 1)
// dxil-not: i8 0, i32 2)
[maxvertexcount(3)]
void main(line Corner corners[2], inout PointStream<Corner> stream) {
    [unroll] for (uint i = 0; i < 3; i++) stream.Append(corners[i]);
}
