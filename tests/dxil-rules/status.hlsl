// A status can pass through a branch, although DXIL's own status word cannot.
// targets: dxil
// flags: -T ps_6_0
// dxil: @dx.op.checkAccessFullyMapped.i32
Texture2D Near, Far;

float4 main(uint2 at : AT) : SV_Target {
    uint status;
    float4 color;
    [branch] if (at.x > 9) color = Near.Load(int3(at, 0), 0, status);
    else color = Far.Load(int3(at, 0), 0, status);
    return CheckAccessFullyMapped(status) ? color : 0;
}
