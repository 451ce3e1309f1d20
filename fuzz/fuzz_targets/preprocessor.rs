//! Any bytes through the preprocessor, as a file that can include itself.

#![no_main]

use hlslc::{MemoryFiles, SourceText};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, mut files) = (SourceText::decode(bytes.to_vec()), MemoryFiles::default());
    files.add("a", text.clone());
    hlslc::preprocess("a", text, &hlslc_fuzz::options("-T cs_6_6"), &files);
});
