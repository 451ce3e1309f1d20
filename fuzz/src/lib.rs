//! What the fuzz targets share. They see only files in memory.

use hlslc::{CommandLine, MemoryFiles, Options, SourceText};

pub fn options(flags: &str) -> Options {
    CommandLine::parse(flags.split(' '), &MemoryFiles::default()).expect("the flags are valid").options
}

/// Compiles `text`, and panics unless there is an error or an object.
pub fn compile(text: SourceText, flags: &str) {
    let output = hlslc::compile("fuzz.hlsl", text, &options(flags), &MemoryFiles::default());
    assert!(output.has_errors() != output.object.is_some());
}
