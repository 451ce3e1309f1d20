//! What is checked in included files, and the notes that come with errors.

use hlslc::{CommandLine, MemoryFiles, Output};

fn compile(flags: &str, header: &str, body: &str) -> Output {
    let mut files = MemoryFiles::default();
    files.add("header.hlsli", header);
    let options = CommandLine::parse(flags.split(' '), &files).unwrap().options;
    let text = format!("#include \"header.hlsli\"\n[numthreads(1, 1, 1)] void main() {{ {body} }}");
    hlslc::compile("main.hlsl", text.as_str().into(), &options, &files)
}

fn notes(output: &Output) -> Vec<&str> {
    output.diagnostics[0].notes.iter().map(|note| note.message.as_str()).collect()
}

#[test]
fn an_included_declaration_is_checked_when_it_is_used_or_asked_for() {
    let cases = [
        ("void f() { missing(); }", "f();"),
        ("struct S { Missing field; };", "S s;"),
        ("static const int K = missing;", "int k = K;"),
        ("void f(Missing value) {}", "f(1);"),
    ];
    for (header, usage) in cases {
        assert!(compile("-T cs_6_0", header, "").object.is_some(), "{header}");
        assert_eq!(compile("-T cs_6_0", header, usage).diagnostics.len(), 1, "{header}");
        assert!(compile("-T cs_6_0 -fcheck-unused", header, "").has_errors(), "{header}");
    }
}

#[test]
fn a_failed_call_lists_each_candidate_with_its_reason() {
    let output = compile("-T cs_6_0", "void f(int, int);\nvoid f(out float x);\nvoid f(Texture2D);", "f(1);");
    assert_eq!(
        notes(&output),
        [
            "candidate 'f(int, int)' takes 2 argument(s), not 1",
            "candidate 'f(out float)': argument 1 is written to, but it is a constant",
            "candidate 'f(Texture2D<float4>)': argument 1 is 'literal int', which does not convert to or from \
             'Texture2D<float4>'",
        ]
    );
}

#[test]
fn an_error_in_a_template_names_the_instances_that_led_to_it() {
    let header =
        "template <class T> void inner(T v) { v.nothing(); }\ntemplate <class T> void outer(T v) { inner(v); }";
    let output = compile("-T cs_6_0", header, "outer(1);");
    assert!(notes(&output).contains(&"in the instance of 'inner' that is needed here"));
    assert!(notes(&output).contains(&"in the instance of 'outer' that is needed here"));
}

#[test]
fn an_unknown_inline_instruction_needs_a_flag() {
    let (header, usage) = ("[[vk::ext_instruction(60000)]] void Future();", "Future();");
    assert!(compile("-T cs_6_0 -spirv -Fo a.spv", header, usage).has_errors());
    let object = compile("-T cs_6_0 -spirv -Vd -Fo a.spv", header, usage).object.unwrap();
    assert!(object.chunks(4).any(|word| word == (1 << 16 | 60000_u32).to_le_bytes()));
}
