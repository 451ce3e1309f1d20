// targets: dxil
// flags: -T lib_6_6
// dxil: @dx.op.loadOutputControlPoint.f32
// dxil: @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0
// dxil: @dx.op.loadPatchConstant.f32(i32 104, i32 1, i32 0, i8 0)
// dxil: i32 3, i32 3, i32 2, i32 1, i32 3, float 6.400000e+01}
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
