// targets: dxil
// flags: -T ps_6_7
Texture2D<float> Shadow;
SamplerComparisonState Nearer;
float main(float2 uv : UV) : SV_Target { return Shadow.CalculateLevelOfDetail(Nearer, uv); } // error: shader model 6.8
