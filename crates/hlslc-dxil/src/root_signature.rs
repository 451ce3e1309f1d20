//! The root signatures that a program carries.

use hlslc_interface::root_signature::{RootSignature, Scope, Version};
use hlslc_lang::{RootSignatureText, SubobjectKind};
use hlslc_source::Diagnostics;

use crate::container;
use crate::program::Program;
use crate::resources::Kind;

/// Each as the bytes of an `RTS0` part.
pub struct RootSignatures {
    /// One for each of the module's entries.
    pub of_entries: Vec<Option<Vec<u8>>>,
    /// One for each of the module's subobjects.
    pub of_subobjects: Vec<Option<Vec<u8>>>,
}

/// A signed container that holds only a root signature. Gives nothing if there are errors.
pub fn compile_root_signature(
    text: &RootSignatureText,
    version: Version,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    let signature = RootSignature::parse(text, version, Scope::Either, diagnostics)?;
    Some(container::root_signature_container(signature.serialize()))
}

impl RootSignatures {
    pub fn compile(program: &Program, diagnostics: &mut Diagnostics) -> RootSignatures {
        let Program { module, options, .. } = program;
        let version = options.root_signature_version;
        let of_entry = |entry: &hlslc_ir::Entry| {
            let text = options
                .root_signature
                .as_ref()
                .filter(|_| !options.is_library())
                .or(entry.attributes.root_signature.as_ref())?;
            let signature = RootSignature::parse(text, version, Scope::Global, diagnostics)?;
            // A library's resources can still be bound by a local root signature, or at link time.
            for resource in program.resources.in_pipeline_order().filter(|_| !options.is_library()) {
                let is_raw = matches!(
                    resource.properties.kind,
                    Kind::RawBuffer | Kind::StructuredBuffer | Kind::AccelerationStructure | Kind::CBuffer
                );
                signature.check_resource(
                    &resource.binding,
                    !is_raw || resource.properties.has_counter,
                    entry.stage,
                    text.location,
                    diagnostics,
                );
            }
            Some(signature.serialize())
        };
        let of_entries = module.entries.iter().map(of_entry).collect();
        let of_subobjects = module.subobjects.iter().map(|subobject| {
            let (text, scope) = match &subobject.kind {
                SubobjectKind::GlobalRootSignature(text) => (text, Scope::Global),
                SubobjectKind::LocalRootSignature(text) => (text, Scope::Local),
                _ => return None,
            };
            Some(RootSignature::parse(text, version, scope, diagnostics)?.serialize())
        });
        RootSignatures { of_entries, of_subobjects: of_subobjects.collect() }
    }
}
