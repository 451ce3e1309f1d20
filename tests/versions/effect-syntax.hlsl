RWStructuredBuffer<uint> Out : register(u0);
texture Legacy; // warning: effect object
float Gain < string Label = "gain"; >; // warning: effect syntax
SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; }; // warning: effect syntax

[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1; // expect: 1
}

technique11 Draw { pass { SetComputeShader(CompileShader(cs_5_0, main())); } } // warning: effect syntax
