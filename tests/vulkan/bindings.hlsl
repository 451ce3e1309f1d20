// targets: spirv
// flags: -fvk-t-shift 10 0 -fvk-u-shift 20 all
// Unused resources take bindings too, and counters come last.
Texture2D<float> Unused;
[[vk::binding(1)]] Texture2D<float> Placed;
Texture2D<float> Shifted : register(t3);
Texture2D<float> OtherSet : register(t3, space2);
cbuffer Block { float Scale; Texture2D<float> Inner; };
RWStructuredBuffer<float> Out : register(u0, space1);

// spirv: OpDecorate %Placed Binding 1
// spirv: OpDecorate %Shifted Binding 13
// spirv: OpDecorate %OtherSet DescriptorSet 2
// spirv: OpDecorate %OtherSet Binding 3
// spirv: OpDecorate %Inner Binding 2
// spirv: OpDecorate %Block Binding 3
// spirv: OpDecorate %Out Binding 20
// spirv: OpDecorate %counter_var_Out DescriptorSet 1
// spirv: OpDecorate %counter_var_Out Binding 0
// spirv-not: Unused
[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    Out[Out.IncrementCounter()] = (Placed[at] + Shifted[at] + OtherSet[at] + Inner[at]) * Scale;
}
