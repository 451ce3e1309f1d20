//! The text listing in DXC's form: comments that describe the interface, then the module as LLVM assembly.

mod assembly;
mod buffers;
mod code;
mod interface;

use std::fmt::{self, Write};

use crate::llvm;
use crate::metadata::Summary;
use crate::program::Program;

pub fn listing(program: &Program, summary: &Summary, module: &llvm::Module, hash: [u8; 16]) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    _ = write_listing(program, summary, module, hash, &mut out);
    out
}

fn write_listing(
    program: &Program,
    summary: &Summary,
    module: &llvm::Module,
    hash: [u8; 16],
    out: &mut String,
) -> fmt::Result {
    interface::write_features(summary.flags, out)?;
    if let Some(shader) = program.shader() {
        interface::write_signatures(shader, out)?;
    }
    writeln!(out, "; shader hash: {:032x}", u128::from_be_bytes(hash))?;
    if let Some(shader) = program.shader() {
        interface::write_pipeline_state(shader, out)?;
    }
    buffers::write_definitions(program, out)?;
    buffers::write_bindings(program, out)?;
    if let Some(dependencies) = summary.dependencies {
        interface::write_dependencies(dependencies, out)?;
    }
    assembly::write_assembly(module, out)
}
