//! Which files a compilation's results go to.

use std::path::Path;

use hlslc::{Action, CommandLine, Output};

use crate::formats;
use crate::write::Outputs;

/// The paths that the command line names for its main results, the most important first.
pub fn paths(line: &CommandLine) -> impl Iterator<Item = &str> {
    let paths = &line.outputs;
    let all = [
        &paths.object,
        &paths.header,
        &paths.listing,
        &paths.preprocessed,
        &paths.root_signature,
        &paths.reflection_blob,
        &paths.reflection_json,
    ];
    all.into_iter().flatten().map(String::as_str)
}

/// After an error, only the file for diagnostics is written.
pub fn add(line: &CommandLine, output: &Output, files: &mut Outputs) -> Result<(), String> {
    let named = &line.outputs;
    if let Some(path) = &named.diagnostics {
        files.add(path, hlslc::render(&output.diagnostics, line.diagnostic_format, false).as_bytes())?;
    }
    if output.has_errors() {
        return Ok(());
    }
    let target = paths(line).next().or(line.input.as_deref()).unwrap_or_default();
    let rule = || formats::dependency_rule(target, &output.files_read);
    if line.action == Action::ListDependencies {
        return files.add_or_print(named.dependencies.as_deref(), rule().as_bytes());
    }
    if let Some(path) = &named.dependencies {
        files.add(path, rule().as_bytes())?;
    } else if named.wants_dependencies {
        files.add(&Path::new(target).with_extension("d").to_string_lossy(), rule().as_bytes())?;
    }
    if let Some(text) = &output.text {
        let path = if line.action == Action::Preprocess { &named.preprocessed } else { &named.listing };
        files.add_or_print(path.as_deref(), text.as_bytes())?;
    }
    let Some(object) = &output.object else { return Ok(()) };
    if let Some(path) = &named.root_signature {
        files.add(path, output.root_signature.as_ref().ok_or("-Frs: the shader has no root signature")?)?;
    }
    if let Some((path, blob)) = named.reflection_blob.as_ref().zip(output.reflection_blob.as_ref()) {
        files.add(path, blob)?;
    }
    if let Some(path) = &named.reflection_json {
        let reflection = output.reflect().ok_or("--reflect-json: the object cannot be reflected")?;
        files.add(path, format!("{:#}\n", serde_json::json!(reflection)).as_bytes())?;
    }
    if let Some(path) = &line.options.dxil.pdb_path {
        let (name, pdb) = output.pdb.as_ref().ok_or("-Fd: only DXIL that is compiled with -Zi has a PDB")?;
        files.add(&if path == name { name.clone() } else { format!("{path}{name}") }, pdb)?;
    }
    if let Some(path) = &named.header {
        let variable = named.header_variable.clone().unwrap_or_else(|| format!("g_{}", line.options.entry));
        files.add(path, formats::c_header(&variable, object)?.as_bytes())?;
    }
    named.object.as_ref().map_or(Ok(()), |path| files.add(path, object))
}
