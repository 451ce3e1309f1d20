//! A file as people really save it gives the same object as a clean one.

use hlslc::{MemoryFiles, SourceText};
use hlslc_testing::file_test::options_for;

const MAIN: &str = "// A comment\n#include \"Sub\\Gain.hlsli\"\n#include \"Sub/../Sub/Gain.hlsli\"\n\
                    RWBuffer<float> Out;\n[numthreads(1, 1, 1)]\nvoid main() { Out[0] = gain(); }\n";
const HEADER: &str = "#pragma once\n#define GAIN \\\n  2\n// A comment\nfloat gain() { return GAIN; }\n";

fn object(folder: &str, save: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let mut files = MemoryFiles::default();
    files.add(format!("{folder}/Sub/Gain.hlsli"), SourceText::decode(save(HEADER)));
    let options = options_for("dxil", "").unwrap();
    let output = hlslc::compile(&format!("{folder}/main.hlsl"), SourceText::decode(save(MAIN)), &options, &files);
    output.object.unwrap_or_else(|| panic!("{:?}", output.diagnostics))
}

fn with_comment(text: &str, comment: &[u8]) -> Vec<u8> {
    text.split("A comment").map(str::as_bytes).collect::<Vec<_>>().join(comment)
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let clean = object("shaders", |text| text.into());
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>();
    assert_eq!(object("shaders", |text| format!("\u{feff}{text}").into()), clean, "UTF-8 with a mark");
    assert_eq!(object("shaders", |text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect()), clean, "UTF-16");
    assert_eq!(object("shaders", |text| text.replace('\n', "\r\n").into()), clean, "CRLF");
    assert_eq!(object("shaders", |text| text.replace('\n', "\r").into()), clean, "CR");
    assert_eq!(object("shaders", |text| text.trim_end().into()), clean, "no last newline");
    assert_eq!(object("shaders", |text| with_comment(text, b"caf\xe9")), clean, "Latin-1");
    assert_eq!(object("shaders", |text| with_comment(text, b"\x93\xfa\x96\x7b")), clean, "Shift-JIS");
    assert_eq!(object("mes ombrés", |text| text.into()), clean, "a path with a space and an accent");
}
