// targets: spirv
// flags: -Zi
RWStructuredBuffer<float> Out;
float Halve(float x) {
    return sqrt(x);
}

// spirv: OpSource HLSL 660
// spirv: OpLine %1 5 12
[numthreads(1, 1, 1)]
void main() { Out[0] = Halve(Out[1]); }
