//! Any text as a response file, and a compile with the flags that it gives.

#![no_main]

use hlslc::{CommandLine, MemoryFiles};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut files = MemoryFiles::default();
    files.add("flags", text);
    if let Ok(line) = CommandLine::parse(["@flags"], &files) {
        let shader = "RWBuffer<float> U : register(u1); float G; [numthreads(1, 1, 1)] void main() { U[0] = G; }";
        hlslc::compile("fuzz.hlsl", shader.into(), &line.options, &files);
    }
});
