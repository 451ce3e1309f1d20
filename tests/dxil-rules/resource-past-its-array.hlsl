// targets: dxil
// flags: -T ps_6_0
Texture2D Layers[2] : register(t4);
uint Count;

// The third turn never runs, but the compiler cannot know that.
// dxil: @dx.op.createHandle(i32 57, i8 0, i32 0, i32 5,
// dxil-not: @dx.op.createHandle(i32 57, i8 0, i32 0, i32 6,
float4 main() : SV_Target {
    float4 sum = 0;
    [unroll] for (uint i = 0; i < 3; i++)
        if (i < Count) sum += Layers[i].Load(0);
    return sum;
}
