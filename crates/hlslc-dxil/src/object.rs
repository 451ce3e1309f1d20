//! From an optimised module to a signed container.

use hlslc_interface::signature::SignatureKind;
use hlslc_ir::Module;
use hlslc_lang::Stage;
use hlslc_source::{Diagnostics, Names};

use crate::container::{self, CodeFacts, PROGRAM_HEADER_SIZE, PartName, PutWords};
use crate::emit::{Requirements, emit_routines};
use crate::flags::ShaderFlags;
use crate::lower::Lowering;
use crate::metadata::{self, Purpose, Summary};
use crate::program::{Program, find_routines};
use crate::resources::Resources;
use crate::root_signature::RootSignatures;
use crate::symbols::Symbols;
use crate::view_id::Dependencies;
use crate::{Object, listing, usage};

/// Gives nothing if there are errors.
pub fn write(module: &Module, lowering: Lowering, names: &Names, diagnostics: &mut Diagnostics) -> Option<Object> {
    let Lowering { options, mut interfaces, mut layouts, .. } = lowering;
    for (entry, interface) in module.entries.iter().zip(&mut interfaces) {
        usage::scan_entry(module, entry, interface, diagnostics);
    }
    let resources = Resources::bind(module, names, options, &mut layouts, diagnostics);
    let routines = find_routines(module, &interfaces, names, options, diagnostics);
    let program = &Program { module, names, options, interfaces, resources, routines };
    let root_signatures = RootSignatures::compile(program, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let mut symbols = Symbols::new(program);
    let requirements = emit_routines(&mut symbols, layouts, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let flags = requirements.iter().fold(ShaderFlags::empty(), |all, needs| all | needs.flags).finish_module(program);
    let graphics = program.shader().filter(|shader| shader.entry.stage != Stage::Compute && options.has_validator(1));
    let dependencies = graphics.map(|shader| Dependencies::of(module, shader, flags.contains(ShaderFlags::VIEW_ID)));
    let summary = Summary { flags, dependencies: dependencies.as_ref() };
    metadata::write(&mut symbols, &summary, Purpose::Program);

    let mut parts = interface_parts(program, &summary, &requirements, &root_signatures);
    if !options.strip_reflection && options.has_validator(5) {
        let mut reflection = Symbols::new(program);
        metadata::write(&mut reflection, &summary, Purpose::Reflection);
        parts.push((*b"STAT", container::program_part(&reflection.llvm, options.profile)));
    }
    let code = container::program_part(&symbols.llvm, options.profile);
    let hash = container::shader_hash(&code[PROGRAM_HEADER_SIZE..]);
    if options.has_validator(5) {
        // The flags say that the hash does not cover the source.
        parts.push((*b"HASH", [&[0; 4][..], &hash].concat()));
    }
    parts.push((*b"DXIL", code));
    let root_signature = root_signatures.of_entries.first().cloned().flatten().filter(|_| !options.is_library());
    Some(Object {
        container: container::assemble(&parts),
        listing: options.listing.then(|| listing::listing(program, &summary, &symbols.llvm, hash)),
        root_signature: root_signature.map(container::root_signature_container),
    })
}

/// The parts that the runtime reads in place of the bitcode.
fn interface_parts(
    program: &Program,
    summary: &Summary,
    requirements: &[Requirements],
    root_signatures: &RootSignatures,
) -> Vec<(PartName, Vec<u8>)> {
    let mut features = Vec::new();
    features.put(&[summary.flags.features() as u32, (summary.flags.features() >> 32) as u32]);
    let mut parts = vec![(*b"SFI0", features)];
    let Some(shader) = program.shader() else {
        parts.push((*b"RDAT", container::runtime_data_part(program, requirements, &root_signatures.of_subobjects)));
        return parts;
    };
    for (name, kind) in [b"ISG1", b"OSG1", b"PSG1"].into_iter().zip(SignatureKind::ALL) {
        if kind != SignatureKind::Patch || !shader.interface.signatures[kind].is_empty() {
            parts.push((*name, container::signature_part(shader, kind, program.options)));
        }
    }
    let code = CodeFacts {
        uses_view_id: summary.flags.contains(ShaderFlags::VIEW_ID),
        group_shared_size: requirements.iter().map(|needs| needs.group_shared_size).max().unwrap_or(0),
        dependencies: summary.dependencies,
    };
    parts.push((*b"PSV0", container::pipeline_state_part(program, shader, &code)));
    if let Some(bytes) = root_signatures.of_entries[0].as_ref().filter(|_| !program.options.strip_root_signature) {
        parts.push((*b"RTS0", bytes.clone()));
    }
    parts
}
