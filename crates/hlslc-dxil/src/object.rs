//! From an optimised module to a signed container.

use hlslc_interface::signature::SignatureKind;
use hlslc_ir::Module;
use hlslc_lang::Stage;
use hlslc_source::{Diagnostics, Names, Sources};

use crate::container::{self, CodeFacts, PartName, PutWords};
use crate::emit::{Requirements, emit_routines};
use crate::flags::ShaderFlags;
use crate::lower::Lowering;
use crate::metadata::{self, Purpose, Summary};
use crate::program::{Program, find_routines};
use crate::resources::Resources;
use crate::root_signature::RootSignatures;
use crate::symbols::Symbols;
use crate::view_id::Dependencies;
use crate::{Object, debug, disassemble, usage};

/// Gives nothing if there are errors.
pub fn write(
    module: &Module,
    lowering: Lowering,
    names: &Names,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Object> {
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
    let (requirements, origins) = emit_routines(&mut symbols, layouts, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let flags = requirements.iter().fold(ShaderFlags::empty(), |all, needs| all | needs.flags).finish_module(program);
    let graphics = program.shader().filter(|shader| shader.entry.stage != Stage::Compute && options.has_validator(1));
    let dependencies = graphics.map(|shader| Dependencies::of(module, shader, flags.contains(ShaderFlags::VIEW_ID)));
    let summary = Summary { flags, dependencies: dependencies.as_ref() };
    metadata::write(&mut symbols, &summary, Purpose::Program);

    let mut parts = interface_parts(program, &summary, &requirements, &root_signatures);
    let keeps_reflection = !options.strip_reflection && options.has_validator(5);
    let reflection = (keeps_reflection || options.separate_reflection || options.debug.is_some()).then(|| {
        let mut reflection = Symbols::new(program);
        metadata::write(&mut reflection, &summary, Purpose::Reflection);
        (*b"STAT", container::program_part(&reflection.llvm, options.profile))
    });
    let runtime_data = parts.iter().filter(|(name, _)| name == b"RDAT");
    let separate_reflection =
        options.separate_reflection.then(|| container::bare_parts(reflection.iter().chain(runtime_data)));
    let code = container::program_part(&symbols.llvm, options.profile);
    let mut hash = container::hash_part(&code, false);
    let pdb = options.debug.as_ref().map(|asked| {
        let debug_program = debug::debug_program(&mut symbols, sources, &origins, asked);
        if asked.hash_source {
            hash = container::hash_part(&debug_program, true);
        }
        debug::package(debug_program, &hash, reflection.as_ref(), asked, &mut parts)
    });
    parts.extend(reflection.filter(|_| keeps_reflection));
    if options.has_validator(5) {
        parts.push((*b"HASH", hash));
    }
    parts.push((*b"DXIL", code));
    let container = container::assemble(&parts);
    let root_signature = root_signatures.of_entries.first().cloned().flatten().filter(|_| !options.is_library());
    Some(Object {
        listing: options.listing.then(|| disassemble(&container)).flatten(),
        container,
        root_signature: root_signature.map(container::root_signature_container),
        reflection: separate_reflection,
        pdb,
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
