// targets: dxil
// flags: -T ps_6_0
float4 main( // error: is used twice
    float3 position : SV_Position, // error: takes 'float4'
    uint vertex : SV_VertexID, // error: invalid for a pixel shader's input
    float2 first[2] : UV0,
    float2 second : UV1
) : SV_Target {
    return 0;
}
