//! The SPIR-V back end of hlslc. `docs/vulkan.md` gives the mapping as users see it.
//!
//! [`compile`] makes the stage variables (`stage/`), has the optimiser rewrite the code for Vulkan (`lower/`), numbers
//! the descriptors (`bindings.rs`), and writes the module in one walk (`emit/`).

mod bindings;
mod checks;
mod emit;
mod formats;
mod layout;
mod listing;
mod lower;
mod messages;
mod options;
mod reflect;
mod stage;
mod words;

use hlslc_ir::Module;
use hlslc_source::{Diagnostics, Names, Sources};

pub use listing::listing;
pub use lower::Vulkan;
pub use options::*;
pub use reflect::reflect;

/// The flags that both targets have, as far as they matter to SPIR-V.
#[derive(Clone, Copy, Debug, Default)]
pub struct CommonOptions {
    /// The `N` of shader model 6.N.
    pub model_minor: u8,
    /// `-auto-binding-space`
    pub default_set: u32,
    /// `-pack-optimized`
    pub pack_signatures: bool,
    /// `-Od`
    pub is_unoptimized: bool,
    /// `-Gis`
    pub ieee_strict: bool,
    /// `-denorm`: whether denormal numbers are kept, if that is said.
    pub keeps_denormals: Option<bool>,
}

/// Writes an optimised module as SPIR-V. Gives nothing after an error.
pub fn compile(
    module: &mut Module,
    legalize: impl FnOnce(&mut Module, &mut Vulkan, &mut Diagnostics),
    options: &Options,
    common: CommonOptions,
    names: &Names,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    checks::check_declarations(module, names, diagnostics);
    let stage = stage::collect(module, options, common.pack_signatures, names, diagnostics);
    let bindings = bindings::assign(module, options, common.default_set, names, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let mut layouts = layout::Layouts::default();
    let mut target = lower::Vulkan { options, model_minor: common.model_minor, stage: &stage, layouts: &mut layouts };
    legalize(module, &mut target, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let input = emit::Input { module, options, common, names, sources, stage: &stage, bindings: &bindings };
    emit::write(input, layouts, diagnostics).filter(|_| !diagnostics.has_errors())
}
