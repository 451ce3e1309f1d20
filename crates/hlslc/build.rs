//! Links the command statically on Linux: loading shared libraries would take as long as compiling a small shader.
//!
//! Rust's own `crt-static` applies to a whole build, and would rule out the shared library and procedural macros.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that Rust's standard library asks for, and the archives that stand in for each.
const STAND_INS: [(&str, &str); 7] = [
    ("gcc_s", "-l:libgcc_eh.a"),
    ("util", "-l:libutil.a"),
    ("rt", "-l:librt.a"),
    ("pthread", "-l:libpthread.a"),
    ("m", "-l:libm.a"),
    ("dl", "-l:libdl.a"),
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    let has_own_flags = !setting("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if !is_native_glibc || has_own_flags || setting("PROFILE") != "release" || !has_static_libc() {
        return Ok(());
    }
    let folder = PathBuf::from(setting("OUT_DIR"));
    for (library, archives) in STAND_INS {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    let script = folder.join("order.ld");
    fs::write(&script, ordering_script())?;
    for argument in [&format!("-L{}", folder.display()), &format!("-T{}", script.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// Puts the functions that most compiles run side by side, so that fewer pages are mapped.
fn ordering_script() -> String {
    let functions = include_str!("hot-functions.txt").lines().filter(|line| !line.starts_with('#'));
    let sections: String = functions.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;\n")
}

/// Some distributions package the archive apart from the rest of the C library.
fn has_static_libc() -> bool {
    let found = Command::new("cc").arg("-print-file-name=libc.a").output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
