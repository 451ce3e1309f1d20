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
