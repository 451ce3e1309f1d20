// targets: dxil
// flags: -T hs_6_0 -E hull
// flags: -T ds_6_0 -E place
// dxil: ; SV_TessFactor 2 w 2 TRIEDGE float
// dxil: ; SV_InsideTessFactor 0 x 3 TRIINT float
// dxil: PatchConstant.f32(
struct Point { float3 place : PLACE; };
struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

Factors factors(OutputPatch<Point, 3> points) { return (Factors)points[1].place.z; }

[shader("hull")]
[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

[shader("domain")]
[domain("tri")]
float4 place(Factors given, float3 weights : SV_DomainLocation, OutputPatch<Point, 3> points) : SV_Position {
    return float4(points[0].place * weights.x, given.inside);
}
