//! Any bytes as a DXIL container, for the container and bitcode reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|object: &[u8]| {
    if object.starts_with(b"DXBC") {
        hlslc::reflect(object);
        hlslc::disassemble(object);
    }
});
