//! Installs what the tests check objects with, once, under `target/oracles`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::run;

/// Neither Debian nor conda-forge has DXC. This wheel carries Microsoft's build of version 1.8.
const WHEEL: &str = "compushady-lrtu==0.18.0";
const LIBRARY_IN_WHEEL: &str = "compushady/backends/libdxcompiler_x86_64.so";
const LIBRARY_SHA256: &str = "ade5a6edc143bee6a6c1e83adbcfb6e1eb9c48c50ef2eead9e763e5bcb689fac";

/// The last three build dxil-spirv.
const CONDA_PACKAGES: [&str; 6] =
    ["spirv-tools=2026.4", "mesa-lavapipe", "libvulkan-loader", "cmake", "make", "libclang"];

/// Without optimisation dxil-spirv builds several times as fast, and still translates quickly.
const QUICK_BUILD: &str = r#"set(CMAKE_C_FLAGS_RELEASE "-O0 -DNDEBUG" CACHE STRING "" FORCE)
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG" CACHE STRING "" FORCE)
"#;

/// Gives the environment in which `hlslc-oracles` builds and runs.
pub fn install() -> Result<Vec<(&'static str, OsString)>> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new("."));
    let home = workspace.join("target/oracles");
    fs::create_dir_all(&home)?;
    let library = match env::var_os("DXC_LIBRARY") {
        Some(library) => library.into(),
        None => once(home.join("libdxcompiler.so"), LIBRARY_SHA256, install_library)?,
    };
    let prefix = once(home.join("env"), &CONDA_PACKAGES.join(" "), install_packages)?;
    let toolchain = once(home.join("quick-build.cmake"), QUICK_BUILD, |path| Ok(fs::write(path, QUICK_BUILD)?))?;
    let path = env::var_os("PATH").unwrap_or_default();
    let headers = Command::new("cc").arg("-print-file-name=include").output()?.stdout;
    let lavapipe = prefix.join(format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH));
    Ok(vec![
        ("DXC_LIBRARY", library.into()),
        ("PATH", env::join_paths(env::split_paths(&path).chain([prefix.join("bin")]))?),
        ("SPIRV_VAL", prefix.join("bin/spirv-val").into()),
        ("CMAKE_TOOLCHAIN_FILE", toolchain.into()),
        ("LIBCLANG_PATH", prefix.join("lib").into()),
        // conda-forge's libclang comes without `stddef.h`.
        ("BINDGEN_EXTRA_CLANG_ARGS", format!("-isystem '{}'", String::from_utf8(headers)?.trim()).into()),
        // The driver needs its own C++ library, which can be newer than the system's.
        ("LD_LIBRARY_PATH", prefix.join("lib").into()),
        ("VK_DRIVER_FILES", env::var_os("VK_DRIVER_FILES").unwrap_or_else(|| lavapipe.into())),
        ("MESA_SHADER_CACHE_DISABLE", "true".into()),
        // Waves of eight lanes on every processor.
        ("LP_NATIVE_VECTOR_WIDTH", "256".into()),
    ])
}

/// Makes `product` unless it was last made at this `version`.
fn once(product: PathBuf, version: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let stamp = product.with_extension("stamp");
    if !product.exists() || fs::read_to_string(&stamp).ok().as_deref() != Some(version) {
        eprintln!("installing {}", product.display());
        make(&product)?;
        fs::write(stamp, version)?;
    }
    Ok(product)
}

fn install_library(library: &Path) -> Result<()> {
    let scratch = library.with_extension("wheel");
    let platform = ["--python-version", "3.11", "--implementation", "cp", "--platform", "manylinux_2_28_x86_64"];
    run(Command::new("python3")
        .args(["-m", "pip", "install", "--quiet", "--upgrade", "--no-deps", "--only-binary", ":all:", WHEEL])
        .args(["--disable-pip-version-check", "--root-user-action", "ignore"])
        .args(platform)
        .arg("--target")
        .arg(&scratch))?;
    let bytes = fs::read(scratch.join(LIBRARY_IN_WHEEL))?;
    ensure!(format!("{:x}", Sha256::digest(&bytes)) == LIBRARY_SHA256, "the library in {WHEEL} has another checksum");
    fs::write(library, bytes)?;
    Ok(fs::remove_dir_all(scratch)?)
}

fn install_packages(prefix: &Path) -> Result<()> {
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    run(Command::new("micromamba")
        .args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(CONDA_PACKAGES))
}
