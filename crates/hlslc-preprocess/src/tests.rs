//! The preprocessor's behaviour, from text to tokens.

use hlslc_source::{Severity, WarningPolicy};

use super::*;

struct Outcome {
    /// The spellings, with one space between them.
    tokens: String,
    /// `path:line: message`
    messages: Vec<String>,
    printed: String,
}

fn run(main: &str, headers: &[(&str, &str)], options: Options) -> Outcome {
    let mut files = MemoryFiles::default();
    for (path, text) in headers {
        files.add(path, *text);
    }
    let (mut names, mut sources, mut diagnostics) = (Names::new(), Sources::new(), Diagnostics::new());
    let unit = preprocess("src/main.hlsl", main.into(), &options, &files, &mut names, &mut sources, &mut diagnostics);
    let spellings: Vec<_> = unit.tokens.iter().map(|token| token.spelling(&names)).collect();
    let describe = |diagnostic: hlslc_source::Diagnostic| {
        let position = sources.position(diagnostic.location).expect("every message has a place");
        let prefix = if diagnostic.severity == Severity::Error { "" } else { "warning: " };
        format!("{}:{}: {prefix}{}", position.path, position.line, diagnostic.message)
    };
    let messages = diagnostics.finish(&WarningPolicy::default(), &sources).into_iter().map(describe).collect();
    Outcome { tokens: spellings.join(" ").trim().to_owned(), messages, printed: print(&unit.tokens, &names, &sources) }
}

#[track_caller]
fn expands(main: &str, expected: &str) {
    let outcome = run(main, &[], Options::default());
    assert_eq!((outcome.tokens.as_str(), outcome.messages), (expected, vec![]));
}

#[track_caller]
fn says(main: &str, expected: &str) {
    let main = main.to_owned();
    let on_large_stack = std::thread::Builder::new().stack_size(64 << 20);
    let messages = on_large_stack.spawn(move || run(&main, &[], Options::default()).messages).unwrap().join().unwrap();
    assert!(matches!(&messages[..], [only] if only.contains(expected)), "{messages:?}");
}

#[test]
fn lexes_numbers_and_punctuators() {
    expands("a>>=1.5e-3f+.5h-1.#INF 0x1e+1 1.xx...", "a >>= 1.5e-3f + .5h - 1.#INF 0x1e + 1 1.xx...");
    expands(r#""a\"//b" 'c'/*/ */d//e"#, r#""a\"//b" 'c' d"#);
}

#[test]
fn splices_join_anything() {
    expands("ab\\\ncd +\\\r\n= \"x\\\ny\" // c \\\n hidden\nz", "abcd += \"xy\" z");
    expands("// \u{fffd}\\\nseen", "seen");
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    expands("#define a a b\n#define b a\na", "a a");
    expands("#define f(x) x+g\n#define g(x) f(x)\nf(1)(2)", "1 + 2 + g");
    expands("#define id(x) x\n#define p id(p\np)", "p");
}

#[test]
fn arguments_expand_unless_pasted_or_stringized() {
    let macros = "#define N 4\n#define cat(a,b) a##b\n#define xcat(a,b) cat(a,b)\n#define s(x) #x\n";
    expands(&format!("{macros}cat(t,N) xcat(t,N) cat(,N) cat(,) s(N  +\n\"\\n\")"), r#"tN t4 4 "N + \"\\n\"""#);
    let legacy = Options { legacy_macro_expansion: true, ..Options::default() };
    assert_eq!(run(&format!("{macros}cat(t,N)"), &[], legacy).tokens, "t4");
}

#[test]
fn variadic_macros() {
    expands("#define f(a,...) g(a,##__VA_ARGS__)\nf(1) f(1,2,(3,4))", "g ( 1 ) g ( 1 , 2 , ( 3 , 4 ) )");
    expands("#define f(rest...) [rest]\nf() f(1,2)", "[ ] [ 1 , 2 ]");
}

#[test]
fn a_function_macro_needs_its_parenthesis() {
    expands("#define f() 1\nf f\n() f\n#undef f\nf()", "f 1 f f ( )");
    expands("#define f(x) x\nf(\n#if 0\na\n#else\nb\n#endif\n)", "b");
}

#[test]
fn conditions() {
    for condition in [
        "1 + 2 * 3 == 7 && -1 < 0 && -1 > 0u",
        "(0 && 1 / 0) == 0 && (1 ? 2 : 1 % 0) == 2",
        "defined A && defined(A) && !defined B && B == 0 && HAS_A",
        "0x10 == 020 && 1 << 4 == 16ul && -8 >> 1 == -4 && 'a' == 97 && true && !false",
        "!__has_include(\"none.h\") && !__has_include(<none.h>)",
    ] {
        expands(&format!("#define A\n#define HAS_A defined(A)\n#if {condition}\nyes\n#endif"), "yes");
    }
}

#[test]
fn inactive_text_is_skipped_with_its_comments() {
    expands(
        "#if 0\nit's /*\n#else\n*/ \"/*\"\n#if 1\n#else\n#endif\nx \\\n#else\n/**/ # elif 1\na\n#else\nb\n#endif",
        "a",
    );
}

#[test]
fn builtin_macros_follow_line_directives() {
    expands("__LINE__\n#line 40 \"x.h\"\n\n__LINE__ __FILE__ __COUNTER__ __COUNTER__", "1 41 \"x.h\" 0 1");
}

#[test]
fn includes_search_open_files_then_folders() {
    let headers =
        [("src/sub/a.h", "#include \"b.h\"\n#include <b.h>\n"), ("src/b.h", "beside_main"), ("lib/b.h", "in_folder")];
    let options = Options { include_folders: &["lib".to_owned()], ..Options::default() };
    let outcome = run("#include \"sub\\a.h\"\n#define H <b.h>\n#include H", &headers, options);
    assert_eq!(outcome.tokens, "beside_main in_folder in_folder");
}

#[test]
fn guards_and_pragma_once() {
    let headers = [
        ("src/once.h", "#pragma once\no"),
        ("src/twin/once.h", "#pragma once\no"),
        ("src/guarded.h", "// c\n#ifndef G\n#define G\ng\n#endif\n"),
        ("src/leaky.h", "#ifndef L\n#define L\n#endif\nl"),
    ];
    let names = ["once.h", "twin/../once.h", "twin/once.h", "guarded.h", "guarded.h", "leaky.h", "leaky.h"];
    let main = names.map(|name| format!("#include \"{name}\"\n")).concat() + "#undef G\n#include \"guarded.h\"";
    assert_eq!(run(&main, &headers, Options::default()).tokens, "o o g l l g");
}

#[test]
fn pragmas() {
    expands(
        "#pragma pack_matrix(row_major)\n#pragma other\n_Pragma(\"pack_matrix(column_major)\")",
        "row_major column_major",
    );
    let quiet = "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wmacro-redefined\"\n";
    says(
        &format!("#define A 1\n{quiet}#define A 2\n#pragma dxc diagnostic pop\n#define A 3\n#define A  3"),
        ":6: warning",
    );
}

#[test]
fn mistakes_are_reported_on_their_lines() {
    says("\n#error stop here", ":2: stop here");
    says("#if 1\n", ":1: this conditional has no '#endif'");
    says("#if 1\n#else\n#else\n#endif", ":3: '#else' after '#else'");
    says("#if 1 +\n#endif", ":1: expected a value");
    says("#define f(a) a\n\nf(1,2)", ":3: macro 'f' takes 1");
    says("#define f(a) a\nf(1", ":2: this use of macro 'f' has no closing");
    says("#define f(a) a##+\nf(x)", ":2: pasting makes 'x+'");
    says("a /* b", ":1: this comment has no closing");
    says("#include \"none.h\"", ":1: 'none.h' file not found");
}

#[test]
fn limits_are_named() {
    says("#include \"main.hlsl\"", "limit of 200");
    says(&format!("#if {}1\n#endif", "(".repeat(2000)), "limit of 1024");
    says(&format!("#define f(x) x\n{}1{}", "f(".repeat(1100), ")".repeat(1100)), "limit of 1024");
    says(
        &format!("#define f(x) x##x\n#define g(x) f(x)\n{}a{}", "g(".repeat(40), ")".repeat(40)),
        "macro expansion exceeds",
    );
    let parameters: Vec<_> = (0..257).map(|n| format!("p{n}")).collect();
    says(&format!("#define f({})\nf", parameters.join(",")), "limit of 256");
}

#[test]
fn printed_text_keeps_lines_and_token_bounds() {
    let main = "#define M -\n  a M-b\n#include \"x.h\"\n#pragma keep this\n\nc";
    let outcome = run(main, &[("src/x.h", "x")], Options { keep_pragmas: true, ..Options::default() });
    let expected = "#line 2 \"src/main.hlsl\"\n  a - -b\n#line 1 \"src/x.h\"\nx\n#line 4 \"src/main.hlsl\"\n#pragma keep this\n\nc\n";
    assert_eq!(outcome.printed, expected);
}

/// The tokens of a main file that includes `header`, when only the bodies that are named are read.
fn with_header(header: &str, main: &str) -> String {
    let options = Options { only_bodies_for: Some("entry"), ..Options::default() };
    let outcome = run(&format!("#include \"a.h\"\n{main}"), &[("src/a.h", header)], options);
    assert_eq!(outcome.messages, [""; 0]);
    outcome.tokens
}

#[test]
fn unnamed_functions_of_headers_become_prototypes() {
    let header =
        "T a() {1} T b() {a} T c(int) const { /* } */ \"}\" } T entry() : S {2} T operator T() {3} B x : r(b0) {4}";
    let expected = "T a ( ) { 1 } T b ( ) { a } T c ( int ) const ; T entry ( ) : S { 2 } T operator T ( ) { 3 } \
        B x : r ( b0 ) { 4 } T own ( ) { b }";
    assert_eq!(with_header(header, "T own() {b}"), expected);
    assert_eq!(with_header("T patch() {1}", "\"patch\""), "T patch ( ) { 1 } \"patch\"");
}

#[test]
fn a_body_sees_the_macros_of_its_place() {
    let header = "#define N 1\nT a() {N M b}\n#undef N\n#define M 2\nT b() {\n#if M\nN M\n#else\n{}\n#endif\n}";
    assert_eq!(with_header(header, "#define N 3\na"), "T a ( ) { 1 M b } T b ( ) { N 2 } a");
}

#[test]
fn bodies_whose_text_is_not_the_whole_story_are_read_in_place() {
    assert_eq!(with_header("T a() {\n#define N 1\n}", "N"), "T a ( ) { } 1");
    assert_eq!(with_header("T a() {\n#if 0\n}\n#endif\nx }", ""), "T a ( ) { x }");
    assert_eq!(with_header("#define OPEN {\nT a() { OPEN } x }", ""), "T a ( ) { { } x }");
    assert_eq!(with_header("T a() { __COUNTER__ }", "__COUNTER__"), "T a ( ) { 0 } 1");
}
