//! The text listing in DXC's form: comments that describe the interface, then the module as LLVM assembly.

mod assembly;
mod buffers;
mod code;
mod interface;

use std::fmt::{self, Write};

use hlslc_interface::reflection::Reflection;

use crate::bitcode::{self, Extent};
use crate::container::Parts;
use crate::llvm;
use crate::reflect::reflect;

/// Lists a container, ours or DXC's, with debug lines if it has them. Gives nothing if it is damaged or holds no program.
pub fn disassemble(container: &[u8]) -> Option<String> {
    let parts = Parts::read(container)?;
    let module = bitcode::read(parts.bitcode(&[b"ILDB", b"DXIL"])?, Extent::Whole)?;
    let mut out = String::new();
    write_listing(&parts, &reflect(container)?, &module, &mut out).ok()?;
    Some(out)
}

fn write_listing(parts: &Parts, reflection: &Reflection, module: &llvm::Module, out: &mut String) -> fmt::Result {
    let shader = reflection.entry_points.first().filter(|_| !reflection.profile.starts_with("lib"));
    interface::write_features(&reflection.features, out)?;
    shader.into_iter().try_for_each(|shader| interface::write_signatures(shader, out))?;
    if let Some(name) = crate::debug::debug_name(parts) {
        writeln!(out, "; shader debug name: {}", assembly::escaped(name.as_bytes()))?;
    }
    if let Some(hash) = parts.get(b"HASH").and_then(<[u8]>::last_chunk) {
        writeln!(out, "; shader hash: {:032x}", u128::from_be_bytes(*hash))?;
    }
    shader.into_iter().try_for_each(|shader| interface::write_pipeline_state(shader, out))?;
    buffers::write_definitions(&reflection.resources, out)?;
    buffers::write_bindings(&reflection.resources, out)?;
    shader.into_iter().try_for_each(|shader| interface::write_dependencies(module, shader, out))?;
    assembly::write_assembly(module, out)
}
