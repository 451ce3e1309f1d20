//! Any text as the root signature of a shader that uses each class of resource.

#![no_main]

const MAIN: &str = "float4 main() : SV_Target { U[0] = 1; return T.Sample(S, C); }";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let shader = format!("Texture2D T; SamplerState S; RWBuffer<uint> U; float2 C; [RootSignature({text:?})] {MAIN}");
    hlslc_fuzz::compile(shader.into(), "-T ps_6_6");
});
