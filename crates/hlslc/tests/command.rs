//! The command's handling of files and messages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A fresh folder with the given files.
fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command").join(name);
    _ = fs::remove_dir_all(&root);
    for (path, bytes) in files {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

/// The exit status, standard output and standard error.
fn hlslc(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_hlslc")).current_dir(folder).args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn predefined_macros_follow_the_flags() {
    let root =
        folder("macros", &[("a.hlsl", b"__HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __spirv__ N")]);
    let (_, text, _) = hlslc(&root, &["-P", "-T", "cs_6_5", "-HV", "2018", "-spirv", "-DN=7", "a.hlsl"]);
    assert_eq!(text, "#line 1 \"a.hlsl\"\n2018 5 5 1 7\n");
}

#[test]
fn an_error_shows_its_line_and_leaves_the_old_output() {
    let files: [(&str, &[u8]); 3] = [("a.hlsl", b"\n#include \"b.h\""), ("b.h", b"#error no"), ("a.bin", b"old")];
    let root = folder("error", &files);
    let (status, _, errors) = hlslc(&root, &["-T", "ps_6_0", "a.hlsl", "-Fo", "a.bin"]);
    assert_eq!((status, errors.as_str()), (1, "In file included from a.hlsl:2:\nb.h:1:2: error: no\n#error no\n ^\n"));
    assert_eq!(fs::read(root.join("a.bin")).unwrap(), b"old");
    let (_, _, errors) = hlslc(&root, &["-P", "a.hlsl", "-fdiagnostics-format=json"]);
    assert!(errors.contains(r#""place":{"column":2,"file":"b.h","line":1}"#), "{errors}");
}

#[test]
fn dependency_rule_names_what_was_read() {
    let root = folder("rule", &[("a.hlsl", b"#include <b.h>"), ("my lib/b.h", b"")]);
    let (_, rule, _) = hlslc(&root, &["-M", "-I", "my lib", "a.hlsl", "-Fo", "a.bin"]);
    assert_eq!(rule, "a.bin: \\\n  a.hlsl \\\n  my\\ lib/b.h\n");
}

#[test]
fn an_output_never_replaces_an_input() {
    let root = folder("overwrite", &[("a.hlsl", b"x")]);
    assert_eq!(hlslc(&root, &["-P", "a.hlsl", "-Fi", "./a.hlsl"]).0, 1);
    assert_eq!(fs::read(root.join("a.hlsl")).unwrap(), b"x");
}

#[test]
#[cfg(target_os = "linux")]
fn an_include_in_the_wrong_case_names_the_file() {
    let root = folder("case", &[("a.hlsl", b"#include \"sub\\light.h\""), ("Sub/Light.h", b"")]);
    assert!(hlslc(&root, &["-P", "a.hlsl"]).2.contains("'Sub/Light.h' differs only in letter case"));
}

const PERMUTED: &[u8] = b"#include <tint.h>\nfloat4 main() : SV_Target { return TINT * SCALE; }";

#[test]
fn build_shares_skips_and_notices_changes() {
    let list = b"a.hlsl -T ps_6_0 -I near -I far -D SCALE={1,2} -D UNUSED={0,1}\n";
    let root = folder(
        "build",
        &[("all.jobs", list), ("a.hlsl", PERMUTED), ("far/tint.h", b"#define TINT 3"), ("near/other.h", b"")],
    );
    let build = || hlslc(&root, &["build", "all.jobs", "-o", "out"]).1;
    let (built, idle) = ("4 jobs: 2 compiled, 2 the same as another, 0 up to date, 0 failed\n", "4 up to date");
    assert_eq!(build(), built);
    hlslc(&root, &["a.hlsl", "-T", "ps_6_0", "-Ifar", "-DSCALE=2", "-Fo", "single.dxil"]);
    let object = root.join("out/a.main.SCALE=2.UNUSED=1.dxil");
    assert_eq!(fs::read(&object).unwrap(), fs::read(root.join("single.dxil")).unwrap());
    assert!(build().contains(idle));

    fs::write(root.join("near/tint.h"), "#define TINT 4").unwrap();
    assert_eq!(build(), built, "a new header earlier on the path is a change");
    fs::write(&object, "damaged").unwrap();
    assert!(build().contains("1 compiled, 0 the same as another, 3 up to date"));
}

#[test]
fn build_goes_on_after_an_error_and_shows_it_once() {
    let list = b"bad.hlsl -T ps_6_0 -D N={1,2,3}\ngood.hlsl -T ps_6_0 -Fo x.bin\ngood.hlsl -T ps_6_1 -Fo x.bin";
    let files: [(&str, &[u8]); 3] = [("all.jobs", list), ("bad.hlsl", b"#error no"), ("good.hlsl", b"void main() {}")];
    let root = folder("build-errors", &files);
    let (status, summary, errors) = hlslc(&root, &["build", "all.jobs"]);
    assert_eq!((status, summary.as_str()), (1, "5 jobs: 1 compiled, 0 the same as another, 0 up to date, 4 failed\n"));
    assert_eq!(errors.matches("error: no").count(), 1);
    assert!(errors.contains("all.jobs:3:1: error: a job of line 2 also writes 'x.bin'"), "{errors}");
    assert!(root.join("x.bin").exists());
}

#[test]
fn control_flow_past_the_limit_of_spirv_is_refused() {
    let arms: Vec<_> = (0..1100).map(|n| format!("if (x == {n}) Out[{n}] = 1;")).collect();
    let source = format!("RWBuffer<int> Out; void main(int x : X) {{ {} }}", arms.join(" else "));
    let root = folder("nesting", &[("a.hlsl", source.as_bytes())]);
    assert!(hlslc(&root, &["-spirv", "-T", "ps_6_0", "a.hlsl"]).2.contains("SPIR-V's limit of 1023"));
}
