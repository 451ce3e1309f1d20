//! The root signatures that a program carries.

use hlslc_lang::{RootSignatureText, SubobjectKind};
use hlslc_source::Diagnostics;

use crate::program::Program;

pub struct RootSignatures {
    /// One for each of the module's entries.
    pub of_entries: Vec<Option<Vec<u8>>>,
    /// One for each of the module's subobjects.
    pub of_subobjects: Vec<Option<Vec<u8>>>,
}

impl RootSignatures {
    pub fn compile(program: &Program, diagnostics: &mut Diagnostics) -> RootSignatures {
        let mut compile = |text: &RootSignatureText| {
            diagnostics.error(text.location, "root signatures are not implemented");
            None
        };
        let entries = program.module.entries.iter();
        let of_entries = entries.map(|entry| entry.attributes.root_signature.as_ref().and_then(&mut compile)).collect();
        let of_subobjects = program.module.subobjects.iter().map(|subobject| match &subobject.kind {
            SubobjectKind::GlobalRootSignature(text) | SubobjectKind::LocalRootSignature(text) => compile(text),
            _ => None,
        });
        RootSignatures { of_entries, of_subobjects: of_subobjects.collect() }
    }
}
