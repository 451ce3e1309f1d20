// Exported and imported functions have DXC's mangled names.
// targets: dxil
// flags: -T lib_6_3
// dxil: @"\01?blend@Paint@@YA?AV?$vector@M$02@@V2@0AIAI_N@Z"
// dxil: @"\01?turn@@YA?AV?$matrix@M$01$01@@V1@@Z"
// dxil: declare float @"\01?total@@YAMY01MY01$$CAM@Z"([2 x float]*, [2 x float]*)
float weights[2];
float total(float values[2], out float sums[2]);

namespace Paint {
export float3 blend(float3 under, float3 over, out uint layers, bool opaque) {
    float sums[2];
    layers = 2;
    return opaque ? over : under * total(weights, sums) + sums[1];
}
}

export float2x2 turn(float2x2 basis) { return transpose(basis); }
