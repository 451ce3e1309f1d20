//! The DXIL back end: from the IR to a signed container and its listing.
//!
//! 1. `stage` turns each entry point's parameters into signatures.
//! 2. `lower` is the hook through which the optimiser rewrites accesses and intrinsics into DXIL's operations.
//! 3. `usage`, `resources` and `program` find what is still used, and give out registers and symbols.
//! 4. `emit` and `metadata` fill an `llvm` module, which `bitcode` writes.
//! 5. `container` adds the parts that the runtime reads, and signs the whole. `debug` adds source lines.
//!
//! `reflect` and `listing` read a finished container, so they serve DXC's objects too.

mod barrier;
mod bitcode;
mod code_rules;
mod container;
mod debug;
mod emit;
mod flags;
mod listing;
mod llvm;
mod lower;
mod mangle;
mod messages;
mod metadata;
mod object;
mod opcode;
mod options;
mod program;
mod reflect;
mod resources;
mod root_signature;
mod stage;
mod symbols;
mod usage;
mod view_id;

pub use container::{PartName, Parts, is_signed, system_name_of};
pub use debug::{DebugOptions, DebugSources, container_in_pdb, debug_name};
pub use hlslc_interface::root_signature::Version as RootSignatureVersion;
pub use hlslc_interface::signature::Packing;
use hlslc_ir::Module;
use hlslc_source::{Diagnostics, Names, Sources};
pub use listing::disassemble;
pub use lower::Lowering;
pub use options::{DEFAULT_VALIDATOR, DenormalMode, Options, ValidatorVersion};
pub use reflect::reflect;
pub use root_signature::compile_root_signature;

pub struct Object {
    pub container: Vec<u8>,
    /// If [`Options::listing`] asks for it.
    pub listing: Option<String>,
    /// A container with only the shader's root signature, if it has one.
    pub root_signature: Option<Vec<u8>>,
    /// What [`reflect`] reads, apart from the container, if [`Options::separate_reflection`] asks for it.
    pub reflection: Option<Vec<u8>>,
    /// The PDB's name and its bytes, if there is debug information.
    pub pdb: Option<(String, Vec<u8>)>,
}

/// Writes an optimised module. `legalize` is the optimiser's last step. Gives nothing if there are errors.
pub fn compile(
    module: &mut Module,
    legalize: impl FnOnce(&mut Module, &mut Lowering, &mut Diagnostics),
    options: &Options,
    names: &Names,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Object> {
    let mut lowering = Lowering::new(module, names, options, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    legalize(module, &mut lowering, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    object::write(module, lowering, names, sources, diagnostics)
}
