//! Each limit of `docs/limits.md`: past it comes an error that names it, and large real shapes stay below it.

use hlslc::{MemoryFiles, Severity};
use hlslc_testing::file_test::options_for;

const PRELUDE: &str = "RWStructuredBuffer<uint> Out; StructuredBuffer<uint> In;\n";

/// The first error for `declarations` and a `main` with `body`, on a thread with as small a stack as a host may have.
fn first_error(target: &'static str, declarations: &str, body: &str) -> Option<String> {
    let text =
        format!("{PRELUDE}{declarations}\n[numthreads(1, 1, 1)] void main() {{ uint x = In[0]; {body} Out[0] = x; }}");
    let compile = move || {
        let mut files = MemoryFiles::default();
        files.add("again.hlsli", "#include \"again.hlsli\"\n");
        files.add("fan.hlsli", "#if __INCLUDE_LEVEL__ < 40\n#include \"fan.hlsli\"\n#include \"fan.hlsli\"\n#endif\n");
        let output = hlslc::compile("main.hlsl", text.as_str().into(), &options_for(target, "").unwrap(), &files);
        output.diagnostics.into_iter().find(|it| it.severity == Severity::Error).map(|it| it.message)
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(compile).unwrap().join().unwrap()
}

#[track_caller]
fn refused(declarations: &str, body: &str, limit: &str) {
    let error = first_error("dxil", declarations, body).expect("the shader is past a limit");
    assert!(error.contains(limit), "`{error}` does not name `{limit}`");
}

#[track_caller]
fn accepted(declarations: &str, body: &str) {
    for target in ["dxil", "spirv"] {
        assert_eq!(first_error(target, declarations, body), None, "for {target}");
    }
}

/// `count` lines, each made from its number and the next.
fn chain(count: u32, line: impl Fn(u32, u32) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

#[test]
fn includes() {
    refused("#include \"again.hlsli\"", "", "200");
    refused("#include \"fan.hlsli\"", "", "200000");
}

#[test]
fn file_size() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("sparse.hlsl");
    std::fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    let error = hlslc::FileSystem::read(&hlslc::Disk, &path).expect_err("the file is too large");
    std::fs::remove_file(&path).unwrap();
    assert!(error.to_string().contains("limit of 256 MiB"), "{error}");
}

#[test]
fn tokens() {
    refused(&";".repeat(1 << 24), "", "16777216 tokens");
}

#[test]
fn expressions() {
    let defaults = chain(30, |this, next| format!("uint f{next}(uint x = f{this}() + f{this}()) {{ return x; }}"));
    refused(&format!("uint f0() {{ return In[0]; }}\n{defaults}"), "x = f30();", "8388608");
}

#[test]
fn macro_expansion() {
    let doubling = chain(40, |this, next| format!("#define M{next} M{this} M{this}"));
    refused(&format!("#define M0\n{doubling}"), "M40", "33554432");
    refused("#define F(a) a", &format!("x = {}1{};", "F(".repeat(2000), ")".repeat(2000)), "1024");
    refused(&format!("#define F({}z) 0", chain(300, |this, _| format!("p{this}, \\"))), "F(1);", "256");
}

#[test]
fn brackets() {
    let nested = |depth| format!("x = {}x{};", "(1 + ".repeat(depth), ")".repeat(depth));
    accepted("", &nested(1000));
    refused("", &nested(2000), "1024");
    refused("", &format!("x = {}x;", "~".repeat(2000)), "1024");
}

#[test]
fn chains_of_operators_and_branches() {
    accepted("", &format!("x = x{};", " + In[x]".repeat(3000)));
    accepted("", &format!("{} x = 0;", chain(600, |this, _| format!("if (x == {this}) x = In[{this}]; else"))));
    refused("", &format!("x = x{};", " + x".repeat(20_000)), "10000");
    refused("", &format!("{}{}", "{".repeat(20_000), "}".repeat(20_000)), "10000");
}

#[test]
fn template_depth() {
    let sum = "template <uint N> struct Sum { static const uint value = N + Sum<N - 1>::value; };";
    accepted(&format!("{sum} template <> struct Sum<0> {{ static const uint value = 0; }};"), "x += Sum<250>::value;");
    refused(sum, "x += Sum<250>::value;", "1024");
    refused("template <uint N> uint up() { return up<N + 1>(); }", "x = up<0>();", "limit");
}

#[test]
fn template_instances() {
    let tree =
        "template <uint D, uint I> struct T { static const uint v = T<D - 1, 2 * I>::v + T<D - 1, 2 * I + 1>::v; };
                template <uint I> struct T<0, I> { static const uint v = 1; };";
    refused(tree, "x = T<30, 0>::v;", "100000");
}

#[test]
fn call_depth() {
    let calls = |depth| {
        "uint f0(uint x) { return x; }\n".to_owned()
            + &chain(depth, |this, next| format!("uint f{next}(uint x) {{ return f{this}(x) + 1; }}"))
    };
    accepted(&calls(500), "x = f500(x);");
    refused(&calls(2000), "x = f2000(x);", "1024");
}

#[test]
fn type_size() {
    refused("", "uint huge[65536][65536];", "268435456");
    refused("Texture2D all[0xffffffff];", "", "4294967294");
    refused("struct Side { Texture2D image; }; Side sides[0x7fffffff];", "", "262144");
    refused("", &format!("uint deep{};", "[1]".repeat(40)), "32");
    let doubling = chain(40, |this, next| format!("struct S{next} {{ S{this} a, b; }};"));
    refused(&format!("struct S0 {{}};\n{doubling}"), "S40 s = (S40)0;", "65536");
}

#[test]
fn variable_size() {
    accepted("", "uint big[4096]; big[x] = 1; x = big[In[1]];");
    refused("", "uint big[100000000] = (uint[100000000])x; x = big[x];", "262144");
}

#[test]
fn unrolling() {
    accepted("", "[unroll] for (uint i = 0; i < 1000; i++) x += In[i];");
    refused("", "[unroll] for (uint i = 0; i < 100000000; i++) x += In[i];", "limit");
    refused("", &format!("{} x += In[x];", "[unroll] for (uint i = 0; i < 100; i++)".repeat(5)), "limit");
}

#[test]
fn inlining() {
    let doubling = chain(40, |this, next| format!("uint f{next}(uint x) {{ return f{this}(f{this}(x)); }}"));
    refused(&format!("uint f0(uint x) {{ return In[x]; }}\n{doubling}"), "x = f40(x);", "4194304");
}

#[test]
fn iterations_that_cannot_be_counted() {
    let walk = |end: u32| format!("[unroll] for (uint2 at = 0; at.x < {end}; at += uint2(1, 2)) x += In[at.y];");
    accepted("", &walk(1024));
    refused("", &walk(1025), "1024");
}

#[test]
fn errors() {
    let text = format!("void main() {{ {} }}", chain(200, |this, _| format!("unknown{this} = 1;")));
    let output =
        hlslc::compile("main.hlsl", text.as_str().into(), &options_for("dxil", "").unwrap(), &MemoryFiles::default());
    let errors = output.diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    assert!((50..=51).contains(&errors), "{errors} errors");
}
