// flags: -T hs_6_0
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() { return (Factors)1; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(0)] [patchconstantfunc("factors")]
void main() {} // error: at least one output control point
