//! Any bytes through the whole compiler. Their length picks the flags.

#![no_main]

const FLAGS: [&str; 6] = [
    "-T cs_6_6",
    "-T cs_6_6 -spirv -fspv-target-env=vulkan1.3",
    "-T ps_6_8 -HV 2018",
    "-T vs_6_2 -enable-16bit-types -spirv",
    "-T lib_6_8 -HV 202x",
    "-T cs_6_0 -Od",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc_fuzz::compile(hlslc::SourceText::decode(bytes.to_vec()), FLAGS[bytes.len() % FLAGS.len()]);
});
