// targets: spirv
// flags: -T hs_6_0
struct Point { float3 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 center : CENTER; };

Factors Measure(OutputPatch<Point, 3> points) {
    Factors factors = {1, 2, 3, 4, points[0].position + points[2].position};
    return factors;
}

// spirv: OpExecutionMode %main SpacingFractionalOdd
// spirv: OpDecorate %out_var_CENTER Location 0
// spirv: OpDecorate %out_var_CENTER Patch
// spirv: OpDecorate %out_var_POSITION Location 1
// spirv: OpControlBarrier
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Measure")]
Point main(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }
