//! Compiles each `.hlsl` file of a folder to SPIR-V, and tells Cargo which files that read.

use std::error::Error;
use std::path::{Path, PathBuf};

use hlslc::{Disk, FileSystem, Options, Profile, ShaderModel, Stage, Target};

const FOLDER: &str = "../shaders";

fn main() -> Result<(), Box<dyn Error>> {
    // A new shader changes the folder.
    println!("cargo::rerun-if-changed={FOLDER}");
    for entry in std::fs::read_dir(FOLDER)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "hlsl") {
            compile(&path)?;
        }
    }
    Ok(())
}

fn compile(path: &Path) -> Result<(), Box<dyn Error>> {
    let stage = if path.ends_with("blur.hlsl") { Stage::Compute } else { Stage::Pixel };
    let mut options = Options::new(Profile { stage, model: ShaderModel(0) });
    options.target = Target::Spirv;

    let output = hlslc::compile(&path.to_string_lossy(), Disk.read(path)?, &options, &Disk);
    for file in &output.files_read {
        println!("cargo::rerun-if-changed={file}");
    }
    for diagnostic in &output.diagnostics {
        diagnostic.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let object = output.object.ok_or_else(|| format!("{} has errors", path.display()))?;
    let name = path.with_extension("spv");
    let destination = PathBuf::from(std::env::var("OUT_DIR")?).join(name.file_name().unwrap_or_default());
    Ok(std::fs::write(destination, object)?)
}
