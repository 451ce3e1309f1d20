//! Lowers the typed tree to the IR.
//!
//! Only what an entry point or an export reaches is lowered, and each function once. Variables that are not arrays or
//! structs go straight into SSA form.

mod call;
mod convert;
mod entry;
mod expression;
mod function;
mod intrinsic;
mod lvalue;
mod messages;
mod resource_method;
mod statement;
mod statics;
mod tessellation;
mod uniforms;
mod writes;

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Export, Module, Workspace};
use hlslc_lang::{Hint, Partitioning, Qualifiers};
use hlslc_sema::tree::{self, Program};
use hlslc_source::{Diagnostics, Names};

#[derive(Clone, Default, Debug)]
pub struct Options {
    /// Follows DXC's SPIR-V where its two targets differ: `groupshared` and buffer arguments are aliased by `inout`
    /// parameters, and push constants and shader records are buffers of their own.
    pub is_vulkan: bool,
    /// Only in a library does DXIL have vectors, for functions to pass.
    pub is_library: bool,
    /// The orientation of a bare matrix in a raw buffer.
    pub row_major: bool,
    /// `-Gis`: everything is `precise`.
    pub is_strict: bool,
    /// Applies no simplifying rules. Tests compare results with those of such code.
    pub is_verbatim: bool,
    /// `-precise-output`: what has one of these semantics is `precise`.
    pub precise_semantics: Vec<String>,
    /// `-Gfa`, `-Gfp`: the hint of an `if` or a `switch` that has none.
    pub default_hint: Hint,
}

pub fn lower(mut program: Program, options: &Options, names: &mut Names, diagnostics: &mut Diagnostics) -> Module {
    options.precise_semantics.iter().for_each(|semantic| make_precise(&mut program, semantic, names));
    let mut module = Module::default();
    module.types = std::mem::take(&mut program.types);
    module.types.erase_fields(options.is_vulkan);
    module.subobjects = std::mem::take(&mut program.subobjects);
    module.inline_types = std::mem::take(&mut program.inline_types);
    module.inline_instructions = std::mem::take(&mut program.inline_instructions);
    module.has_pending_precise = mentions_precise(&program, &module);

    let mut unit = Unit {
        program: &program,
        options,
        names,
        functions: SecondaryMap::new(),
        globals: SecondaryMap::new(),
        locals: SecondaryMap::new(),
        initializers: Vec::new(),
        workspaces: Vec::new(),
        partitioning: program.entries.iter().find_map(|entry| entry.attributes.partitioning),
    };
    unit.declare_uniforms(&mut module);
    for export in &program.exports {
        if let Some(callee) = unit.function(export.function, &mut module, diagnostics) {
            module.exports.push(Export { function: callee.id, rename: export.rename });
        }
    }
    unit.lower_entries(&mut module, diagnostics);
    module
}

fn make_precise(program: &mut Program, semantic: &str, names: &Names) {
    let split = |text: &str| {
        let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (stem.to_ascii_uppercase(), text[stem.len()..].parse().unwrap_or(0u32))
    };
    let fields = program.types.structs.values_mut().flat_map(|definition| &mut definition.fields);
    (program.locals.values_mut().map(|local| &mut local.declaration))
        .chain(program.functions.values_mut().map(|function| &mut function.declaration))
        .chain(fields.map(|field| &mut field.declaration))
        .filter(|declaration| declaration.semantic.is_some_and(|own| split(&names[own.name]) == split(semantic)))
        .for_each(|declaration| declaration.qualifiers |= Qualifiers::PRECISE);
}

fn mentions_precise(program: &Program, module: &Module) -> bool {
    let fields =
        module.types.structs.values().flat_map(|definition| &definition.fields).map(|field| &field.declaration);
    (program.locals.values().map(|local| &local.declaration))
        .chain(program.functions.values().map(|function| &function.declaration))
        .chain(program.globals.values().map(|global| &global.declaration))
        .chain(fields)
        .any(|declaration| declaration.is(Qualifiers::PRECISE))
}

/// What is known of the whole program while its functions are lowered.
struct Unit<'p> {
    program: &'p Program,
    options: &'p Options,
    names: &'p mut Names,
    functions: SecondaryMap<tree::FunctionId, function::Progress>,
    globals: SecondaryMap<tree::GlobalId, statics::GlobalBinding>,
    locals: SecondaryMap<tree::LocalId, function::Local>,
    /// The statics that each entry point must initialise.
    initializers: Vec<statics::Initializer>,
    /// Idle ones. A callee is lowered in the middle of its caller, and needs its own.
    workspaces: Vec<Workspace>,
    partitioning: Option<Partitioning>,
}
