//! Global variables that are not uniforms, and the initialisers of statics.

use hlslc_ir::{self as ir, Body, Module, Op, ResourceId, Space, Value};
use hlslc_lang::{Constant, Declaration, Hint, Qualifiers, Type};
use hlslc_sema::tree::{ExprKind, GlobalId, GlobalKind};
use hlslc_source::Diagnostics;

use crate::function::{Lowerer, synthetic};
use crate::lvalue::Lvalue;
use crate::{Unit, messages};

#[derive(Clone, Copy, Default)]
pub enum GlobalBinding {
    #[default]
    NotReached,
    Initializing,
    Constant(Value),
    /// A `static const` that is computed at each use, because an export has no start at which to compute it.
    Computed(ir::FunctionId),
    Memory(ir::GlobalId),
    /// Any other static of a library with exports whose initialiser is not constant. Its first use runs that.
    Lazy {
        target: ir::GlobalId,
        flag: ir::GlobalId,
        function: ir::FunctionId,
    },
    /// Where a uniform's data is, if it has any, and the first of its resources.
    Uniform {
        data: Option<(ResourceId, Option<u32>)>,
        resources: ResourceId,
    },
}

pub struct Initializer {
    pub source: GlobalId,
    pub target: ir::GlobalId,
    pub function: ir::FunctionId,
}

impl Unit<'_> {
    fn add_global(&self, id: GlobalId, initializer: Value, module: &mut Module) -> ir::GlobalId {
        let source = &self.program.globals[id];
        let annotations = source.declaration.annotations();
        let space = match source.kind {
            GlobalKind::GroupShared => Space::GroupShared,
            GlobalKind::SpecializationConstant => Space::Specialization,
            _ if annotations.built_in_input.is_some() => Space::Input,
            _ if annotations.built_in_output.is_some() => Space::Output,
            _ => Space::Private,
        };
        let initializer =
            if matches!(space, Space::Private | Space::Specialization) { initializer } else { Value::NONE };
        let ty = module.types.erased(source.ty);
        module.globals.push(ir::Global { declaration: source.declaration.clone(), ty, space, initializer })
    }

    /// Makes a global's storage when something first reaches it.
    fn reach_global(&mut self, id: GlobalId, module: &mut Module, diagnostics: &mut Diagnostics) {
        let source = &self.program.globals[id];
        if source.kind == GlobalKind::GroupShared {
            self.globals[id] = GlobalBinding::Memory(self.add_global(id, Value::NONE, module));
            return;
        }
        self.globals[id] = GlobalBinding::Initializing;
        let ty = module.types.erased(source.ty);
        let (body, _) = self.build(source.declaration.location, module, diagnostics, |lowerer| {
            let value = match source.initializer.filter(|_| source.kind != GlobalKind::StaticLocal) {
                Some(initializer) => lowerer.value(initializer),
                None => lowerer.new_queries(ty).unwrap_or_else(|| lowerer.b.zero(ty)),
            };
            lowerer.qualify(value, source.declaration.qualifiers)
        });
        let is_constant = source.declaration.is(Qualifiers::CONST)
            && source.kind != GlobalKind::SpecializationConstant
            && source.declaration.annotations().built_in_input.is_none();
        let has_exports = !self.program.exports.is_empty();
        // DXIL can keep only a handle from a descriptor heap in a global.
        let is_bound = || !body.iter().any(|(_, inst)| matches!(inst.op, Op::HeapHandle { .. } | Op::Call(_)));
        if has_exports && !is_constant && !self.options.is_vulkan && module.types.contains_resource(ty) && is_bound() {
            let name = self.names.text(source.declaration.name);
            diagnostics.error(source.declaration.location, messages::static_resource_in_library(name));
        }
        self.globals[id] = match constant_result(&body) {
            Some(value) if is_constant => GlobalBinding::Constant(value),
            Some(value) => GlobalBinding::Memory(self.add_global(id, value, module)),
            None => {
                let function = module.functions.push(synthetic(&source.declaration, ty, body));
                if is_constant && has_exports {
                    GlobalBinding::Computed(function)
                } else {
                    let target = self.add_global(id, Value::NONE, module);
                    self.initializers.push(Initializer { source: id, target, function });
                    match has_exports {
                        true => GlobalBinding::Lazy { target, flag: add_flag(&source.declaration, module), function },
                        false => GlobalBinding::Memory(target),
                    }
                }
            }
        };
    }

    /// A static that nothing uses still runs an initialiser that calls a function or writes a resource.
    pub fn reach_statics_with_effects(&mut self, module: &mut Module, diagnostics: &mut Diagnostics) {
        let program = self.program;
        for (id, global) in &program.globals {
            let mut initializer = global.initializer.map(|initializer| program.expressions[initializer].kind);
            while let Some(ExprKind::Convert(operand)) = initializer {
                initializer = Some(program.expressions[operand].kind);
            }
            let has_effects = match initializer {
                Some(ExprKind::Operation { operation, .. }) => operation.effect() == hlslc_lang::Effect::Write,
                Some(ExprKind::Call { function, .. }) => program.functions[function].body.is_some(),
                Some(ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Comma { .. }) => true,
                _ => false,
            };
            if has_effects && global.kind == GlobalKind::Static && matches!(self.globals[id], GlobalBinding::NotReached)
            {
                self.reach_global(id, module, diagnostics);
            }
        }
    }
}

/// The static that says whether another has its first value.
fn add_flag(guarded: &Declaration, module: &mut Module) -> ir::GlobalId {
    let (declaration, initializer) =
        (Declaration::new(guarded.name, guarded.location), module.constants.scalar(Constant::bool(false)));
    module.globals.push(ir::Global { declaration, ty: Type::BOOL, space: Space::Private, initializer })
}

/// The constant that a body gives, if it does nothing else.
fn constant_result(body: &Body) -> Option<Value> {
    let mut insts = body.iter().rev();
    let result = *body.operands(insts.next()?.0).first()?;
    (result.is_constant() && insts.all(|(_, inst)| inst.op.effect() != hlslc_lang::Effect::Write)).then_some(result)
}

impl Lowerer<'_, '_> {
    pub fn global(&mut self, id: GlobalId) -> Lvalue {
        let source = &self.program.globals[id];
        let ty = self.erased(source.ty);
        let value = match self.unit.globals[id] {
            GlobalBinding::NotReached => {
                self.unit.reach_global(id, self.b.module, self.b.diagnostics);
                return self.global(id);
            }
            GlobalBinding::Initializing => {
                self.b.error(messages::circular_initializer(self.unit.names.text(source.declaration.name)));
                self.b.undefined(ty)
            }
            GlobalBinding::Constant(value) => value,
            GlobalBinding::Computed(function) => self.b.emit(Op::Call(function), ty, &[]),
            GlobalBinding::Memory(global) => return self.memory(global).qualified(source.declaration.qualifiers),
            GlobalBinding::Lazy { target, flag, function } => {
                self.once(flag, |this| this.initialize(target, function));
                return self.memory(target).qualified(source.declaration.qualifiers);
            }
            GlobalBinding::Uniform { data, resources } => return self.uniform(ty, data, resources),
        };
        self.temporary(value)
    }

    pub fn memory(&mut self, global: ir::GlobalId) -> Lvalue {
        let place = self.b.emit(Op::Global(global), self.b.module.globals[global].ty, &[]);
        self.at(place)
    }

    pub fn run_initializers(&mut self) {
        for index in 0..self.unit.initializers.len() {
            let Initializer { source, target, function } = self.unit.initializers[index];
            match self.unit.globals[source] {
                GlobalBinding::Lazy { flag, .. } => self.once(flag, |this| this.initialize(target, function)),
                _ => self.initialize(target, function),
            }
        }
    }

    fn initialize(&mut self, target: ir::GlobalId, function: ir::FunctionId) {
        let target = self.memory(target);
        let value = self.b.emit(Op::Call(function), target.ty(), &[]);
        self.write(&target, value);
    }

    fn once(&mut self, flag: ir::GlobalId, run: impl FnOnce(&mut Self)) {
        let flag = self.memory(flag);
        let is_done = self.read(&flag);
        let run_and_note = |this: &mut Self| {
            run(this);
            let yes = this.b.bool(true);
            this.write(&flag, yes);
        };
        self.branch(is_done, Hint::None, |_| {}, run_and_note);
    }

    /// A static local whose initialiser is not constant runs it once, under a flag.
    pub fn declare_static(&mut self, id: GlobalId) {
        let source = &self.program.globals[id];
        let Some(initializer) = source.initializer else { return };
        let (checkpoint, errors) = (self.b.checkpoint(), self.b.diagnostics.error_count());
        let value = self.value(initializer);
        if value.is_constant() || self.b.diagnostics.error_count() > errors {
            self.b.commit(checkpoint);
            self.unit.globals[id] = match source.declaration.is(Qualifiers::CONST) && value.is_constant() {
                true => GlobalBinding::Constant(value),
                false => GlobalBinding::Memory(self.unit.add_global(id, value, self.b.module)),
            };
            return;
        }
        self.b.roll_back(checkpoint);
        self.unit.globals[id] = GlobalBinding::Memory(self.unit.add_global(id, Value::NONE, self.b.module));
        let flag = add_flag(&source.declaration, self.b.module);
        self.once(flag, |this| {
            let (value, target) = (this.value(initializer), this.global(id));
            this.write(&target, value);
        });
    }
}
