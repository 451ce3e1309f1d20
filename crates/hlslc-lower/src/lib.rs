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
use hlslc_lang::{Partitioning, Qualifiers};
use hlslc_sema::tree::{self, Program};
use hlslc_source::{Diagnostics, Names};

#[derive(Clone, Copy, Default, Debug)]
pub struct Options {
    /// Follows DXC's SPIR-V where its two targets differ: `groupshared` and buffer arguments are aliased by `inout`
    /// parameters, and push constants and shader records are buffers of their own.
    pub is_vulkan: bool,
    /// The orientation of a bare matrix in a raw buffer.
    pub row_major: bool,
    /// `-Gis`: everything is `precise`.
    pub is_strict: bool,
}

pub fn lower(mut program: Program, options: &Options, names: &mut Names, diagnostics: &mut Diagnostics) -> Module {
    let mut module = Module::default();
    module.types = std::mem::take(&mut program.types);
    module.types.erase_fields();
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
    unit.refuse_initializers_of_exports(diagnostics);
    unit.lower_entries(&mut module, diagnostics);
    module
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
