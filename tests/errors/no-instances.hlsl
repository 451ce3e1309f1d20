// flags: -T gs_6_0
struct Corner { float4 position : SV_Position; };

[maxvertexcount(1)]
[instance(0)] // error: 1
void main(point Corner corners[1], inout PointStream<Corner> stream) { stream.Append(corners[0]); }
