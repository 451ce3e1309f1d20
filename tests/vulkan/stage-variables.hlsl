// targets: spirv
// flags: -T vs_6_0 -fvk-invert-y -fvk-support-nonzero-base-instance
struct Result {
    float4 position : SV_Position;
    float3x3 frame : FRAME;
    bool flag : FLAG;
    float2 far : SV_ClipDistance1;
    float near : SV_ClipDistance0;
};

// spirv: OpDecorate %in_var_POSITION Location 1
// spirv: OpDecorate %out_var_FLAG Location 3
// spirv: OpDecorate %out_var_FLAG Flat
// spirv: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3
// spirv: BuiltIn BaseInstance
// spirv: %float_1 %float_n1 %float_1 %float_1
// spirv-not: UNUSED
Result main(float unused : UNUSED, float4 position : POSITION, uint instance : SV_InstanceID) {
    Result result = {position, (float3x3)1, instance > 2, position.xy, position.z};
    return result;
}
