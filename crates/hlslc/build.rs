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

/// Maps tables and code together, so that one huge page can hold the hot part of both. Older GNU linkers lack it.
const ONE_SEGMENT: &str = "-Wl,--no-rosegment";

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
    if linker_takes(ONE_SEGMENT, &folder)? {
        println!("cargo::rustc-link-arg-bins={ONE_SEGMENT}");
    }
    Ok(())
}

/// Puts the tables and the code that most compiles use side by side, so that fewer pages are mapped.
fn ordering_script() -> String {
    let mut tables = String::from("*(.rodata.cst* .rodata.str1.1 .rodata..Lanon.*)\n");
    let mut code = String::from("*crt*.o(.text)\n");
    for name in include_str!("hot-functions.txt").lines().filter(|line| !line.starts_with('#')) {
        if name.ends_with(".o") {
            tables += &format!("*libc.a:{name}(.rodata)\n");
            code += &format!("*libc.a:{name}(.text .text.*)\n");
        } else {
            tables += &format!("*(.rodata.{name} .rodata.unlikely.{name} .rodata..Lswitch.table.{name})\n");
            code += &format!("*(.text.{name} .text.unlikely.{name})\n");
        }
    }
    // Which statics a function reads is not known, so all of the compiler's own count as hot.
    tables += "*(.rodata.*hlslc*)\n";
    format!("SECTIONS {{ .rodata.hot : {{\n{tables}}} .text.hot : {{\n{code}}} }} INSERT BEFORE .rodata;\n")
}

fn linker_takes(argument: &str, folder: &Path) -> io::Result<bool> {
    fs::write(folder.join("probe.rs"), "fn main() {}")?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_default());
    Ok(rustc.current_dir(folder).args(["probe.rs", &format!("-Clink-arg={argument}")]).output()?.status.success())
}

/// Some distributions package the archive apart from the rest of the C library.
fn has_static_libc() -> bool {
    let found = Command::new("cc").arg("-print-file-name=libc.a").output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
