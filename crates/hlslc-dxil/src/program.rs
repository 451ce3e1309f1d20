//! All that is known of a program once it is optimised, from which each module and part is written.

use hlslc_interface::signature::SignatureKind;
use hlslc_ir::{Function, FunctionId, Module, Op, Space};
use hlslc_lang::{Object, Stage, Type, TypeKind};
use hlslc_source::{Diagnostics, Names};
use rustc_hash::FxHashSet;

use crate::Options;
use crate::mangle;
use crate::messages::Error;
use crate::resources::Resources;
use crate::stage::{EntryInterface, Properties};

pub struct Program<'a> {
    pub module: &'a Module,
    pub names: &'a Names,
    pub options: &'a Options,
    /// One for each of the module's entries.
    pub interfaces: Vec<EntryInterface>,
    pub resources: Resources,
    /// The LLVM module's own functions, in its order.
    pub routines: Vec<Routine>,
}

/// A function that the LLVM module defines or imports.
pub struct Routine {
    pub function: FunctionId,
    pub symbol: String,
    pub role: RoutineRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoutineRole {
    /// The position among the module's entries.
    Entry(usize),
    /// The position of its hull shader.
    PatchConstants(usize),
    Export,
    Import,
    /// Not inlined, and not visible to other libraries.
    Internal,
}

impl<'a> Program<'a> {
    pub fn entry(&self, index: usize) -> Properties<'_> {
        Properties { entry: &self.module.entries[index], interface: &self.interfaces[index] }
    }

    /// The entry point of a profile that is no library.
    pub fn shader(&self) -> Option<Properties<'_>> {
        (!self.options.is_library()).then(|| self.entry(0))
    }

    pub fn function(&self, routine: &Routine) -> &'a Function {
        &self.module.functions[routine.function]
    }

    /// The position of the routine that computes a hull shader's patch constants.
    pub fn patch_routine(&self, entry: usize) -> usize {
        let role = RoutineRole::PatchConstants(first_with_same_patch_function(self.module, &self.interfaces, entry));
        self.routines.iter().position(|routine| routine.role == role).unwrap_or_default()
    }

    /// The stage that runs a routine, if only one can.
    pub fn stage_of(&self, routine: &Routine) -> Option<Stage> {
        match routine.role {
            RoutineRole::Entry(index) => Some(self.module.entries[index].stage),
            RoutineRole::PatchConstants(_) => Some(Stage::Hull),
            _ => self.shader().map(|shader| shader.entry.stage),
        }
    }

    /// The globals that a ray tracing stage receives as arguments.
    pub fn argument_globals(&self, routine: &Routine) -> impl Iterator<Item = hlslc_ir::GlobalId> {
        let variables = match routine.role {
            RoutineRole::Entry(index) => &self.module.entries[index].main.variables[..],
            _ => &[],
        };
        variables
            .iter()
            .copied()
            .filter(|id| matches!(self.module.globals[*id].space, Space::RayPayload | Space::HitAttributes))
    }
}

/// Hull shaders share a patch constant function if their control points have the same elements.
fn first_with_same_patch_function(module: &Module, interfaces: &[EntryInterface], entry: usize) -> usize {
    let source = |index: usize| module.entries[index].patch_constants.as_ref().map(|patch| patch.source);
    let elements =
        |index: usize, kind| interfaces[index].signatures[kind].iter().map(|element| (&element.name, &element.indices));
    let has_patches = |index: usize| {
        let mut variables = module.entries[index].patch_constants.iter().flat_map(|patch| &patch.variables);
        variables.any(|id| matches!(module.types.kind(module.globals[*id].ty), TypeKind::Object(Object::Patch { .. })))
    };
    let fits = |other: usize| {
        !has_patches(entry)
            || SignatureKind::ALL.into_iter().all(|kind| elements(other, kind).eq(elements(entry, kind)))
    };
    (0..entry).find(|other| source(*other) == source(entry) && fits(*other)).unwrap_or(entry)
}

/// Names the roots of a module, and the functions that they still call.
pub fn find_routines(
    module: &Module,
    interfaces: &[EntryInterface],
    names: &Names,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Routine> {
    let mangled = |id: FunctionId, name: Option<hlslc_source::Name>| {
        let function = &module.functions[id];
        mangle::function_name(&module.types, names, function, &names[name.unwrap_or(function.declaration.name)])
    };
    let mut routines = Vec::new();
    for (index, entry) in module.entries.iter().enumerate() {
        if let Some(patch) = &entry.patch_constants
            && first_with_same_patch_function(module, interfaces, index) == index
        {
            let mut symbol = mangled(patch.source, None);
            if routines.iter().any(|routine: &Routine| routine.symbol == symbol) {
                symbol += &format!(".{index}");
            }
            routines.push(Routine { function: patch.function, symbol, role: RoutineRole::PatchConstants(index) });
        }
        let symbol = if entry.stage.is_ray_tracing() {
            mangled(entry.main.source, Some(entry.name))
        } else {
            names[entry.name].to_owned()
        };
        routines.push(Routine { function: entry.main.function, symbol, role: RoutineRole::Entry(index) });
    }
    for export in &module.exports {
        let symbol = mangled(export.function, export.rename);
        let is_patch_function =
            |routine: &Routine| matches!(routine.role, RoutineRole::PatchConstants(_)) && routine.symbol == symbol;
        if !routines.iter().any(is_patch_function) {
            routines.push(Routine { function: export.function, symbol, role: RoutineRole::Export });
        }
    }
    let mut known: FxHashSet<_> = routines.iter().map(|routine| routine.function).collect();
    let mut next = 0;
    while let Some(routine) = routines.get(next) {
        for (_, inst) in module.functions[routine.function].body.iter() {
            if let Op::Call(function) = inst.op
                && known.insert(function)
            {
                let callee = &module.functions[function];
                let role = if callee.body.is_empty() { RoutineRole::Import } else { RoutineRole::Internal };
                if role == RoutineRole::Import && !options.is_library() {
                    module.report(
                        diagnostics,
                        inst.origin,
                        Error::UndefinedFunction(names[callee.declaration.name].into()).to_string(),
                    );
                }
                routines.push(Routine { function, symbol: mangled(function, None), role });
            }
        }
        next += 1;
    }
    check_routines(module, names, &mut routines, diagnostics);
    routines
}

fn check_routines(module: &Module, names: &Names, routines: &mut [Routine], diagnostics: &mut Diagnostics) {
    let mut symbols = FxHashSet::default();
    for (index, routine) in routines.iter_mut().enumerate() {
        let function = &module.functions[routine.function];
        let (name, location) = (&names[function.declaration.name], function.declaration.location);
        let is_resource = |kind| matches!(kind, TypeKind::Resource(_) | TypeKind::Object(Object::Node { .. }));
        let has_resource = |ty: Type| module.types.contains(ty, &is_resource);
        if has_resource(function.result) || function.parameters.iter().any(|parameter| has_resource(parameter.ty)) {
            diagnostics.error(location, Error::ResourceInSignature(name.into()).to_string());
        }
        if symbols.insert(routine.symbol.clone()) {
            continue;
        }
        match routine.role {
            RoutineRole::Internal => routine.symbol += &format!(".{index}"),
            _ => {
                _ = diagnostics
                    .error(location, Error::RepeatedExport(mangle::demangled(&routine.symbol).into()).to_string())
            }
        }
    }
}
