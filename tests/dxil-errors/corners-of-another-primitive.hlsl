// targets: dxil
// flags: -T gs_6_0
struct Corner { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(line Corner corners[3], inout PointStream<Corner> stream) { stream.Append(corners[2]); } // error: an array of 2
