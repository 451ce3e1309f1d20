// flags: -T hs_6_0
// targets: dxil
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() { return (Factors)1; }

[domain("isoline")]
[outputtopology("line")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
void main() {} // error: needs the attribute 'partitioning'
