//! Functions: their signatures, their local variables, and the state in which a body is lowered.

use hlslc_ir::{self as ir, Body, Builder, Module, Op, Origin, Parameter, ParameterRole, RegionId, Slot, Value};
use hlslc_lang::{Declaration, Object, Operation, Qualifiers, Type, TypeKind};
use hlslc_sema::tree::{self, LocalId, Program};
use hlslc_source::{Diagnostics, Location, Name};

use crate::Unit;
use crate::lvalue::{Lvalue, Root};
use crate::writes::{Code, Writes};

#[derive(Clone, Copy, Default)]
pub enum Progress {
    #[default]
    NotStarted,
    Started,
    Done(Callee),
}

/// What a caller needs to know to pass arguments without copying them.
#[derive(Clone, Copy)]
pub struct Callee {
    pub id: ir::FunctionId,
    /// Whether it may change what its caller can reach by another way than an argument.
    pub writes_shared: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Local {
    pub root: Option<Root>,
    pub is_written: bool,
    /// A parameter that must stand for its very argument, because an atomic operation acts on it.
    pub needs_alias: bool,
}

pub struct Lowerer<'a, 'p> {
    pub b: Builder<'a>,
    pub unit: &'a mut Unit<'p>,
    pub program: &'p Program,
    pub writes: Writes,
    /// The source variable of each parameter, if it has one.
    pub parameters: Vec<Option<LocalId>>,
    pub this: Value,
    pub exits: Exits,
    pub writes_shared: bool,
}

/// Where `return`, `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub function: Option<(RegionId, Slot, Qualifiers)>,
    pub breaks: Option<RegionId>,
    pub continues: Option<Continuation>,
}

#[derive(Clone, Copy)]
pub enum Continuation {
    Loop(RegionId),
    /// The test of a `do` loop comes after this scope.
    Scope(RegionId),
}

impl<'p> Unit<'p> {
    /// Builds a body, which returns the value that `build` gives.
    pub fn build(
        &mut self,
        location: Location,
        module: &mut Module,
        diagnostics: &mut Diagnostics,
        build: impl FnOnce(&mut Lowerer<'_, 'p>) -> Value,
    ) -> (Body, bool) {
        let mut workspace = self.workspaces.pop().unwrap_or_default();
        let mut b = Builder::new(module, diagnostics, &mut workspace, Body::with_capacity(32));
        (b.origin, b.precise) = (Origin::at(location), self.options.is_strict);
        b.simplifies = !self.options.is_verbatim;
        let (program, writes, exits) = (self.program, Writes::default(), Exits::default());
        let mut lowerer = Lowerer {
            b,
            unit: self,
            program,
            writes,
            parameters: Vec::new(),
            this: Value::NONE,
            exits,
            writes_shared: false,
        };
        let result = build(&mut lowerer);
        let built = (lowerer.b.finish(result), lowerer.writes_shared);
        self.workspaces.push(workspace);
        built
    }

    /// Lowers a function on first use. Gives nothing while it is being lowered, which means recursion.
    pub fn function(
        &mut self,
        id: tree::FunctionId,
        module: &mut Module,
        diagnostics: &mut Diagnostics,
    ) -> Option<Callee> {
        match self.functions[id] {
            Progress::Done(callee) => return Some(callee),
            Progress::Started => return None,
            Progress::NotStarted => self.functions[id] = Progress::Started,
        }
        let source = &self.program.functions[id];
        let mut function = self.signature(id, module);
        let mut writes_shared = true;
        if let Some(statement) = source.body {
            let location = source.declaration.location;
            (function.body, writes_shared) = self
                .build(location, module, diagnostics, |lowerer| lowerer.function_body(source, &function, statement));
        }
        let callee = Callee { id: module.functions.push(function), writes_shared };
        self.functions[id] = Progress::Done(callee);
        Some(callee)
    }

    fn signature(&self, id: tree::FunctionId, module: &mut Module) -> ir::Function {
        let (program, types) = (self.program, &mut module.types);
        let source = &program.functions[id];
        // Resources are not values at run time, so a function that takes one is always inlined.
        let mut signature =
            source.parameters.iter().map(|&local| program.locals[local].ty).chain(source.this).chain([source.result]);
        let is_wide = |kind| matches!(kind, TypeKind::Numeric(_, shape) if shape != hlslc_lang::Shape::Scalar);
        let cannot_pass = |ty| types.has_objects(ty) || (!self.options.is_library && types.contains(ty, &is_wide));
        let no_inline = source.no_inline && !self.options.is_vulkan && !signature.any(cannot_pass);
        let is_visible =
            no_inline || source.body.is_none() || program.exports.iter().any(|export| export.function == id);
        // DXIL passes arrays and structs between functions through memory.
        let uses_memory = is_visible && !self.options.is_vulkan;
        let mut result = types.erased(source.result);
        let mut parameters = Vec::with_capacity(source.parameters.len() + 1);
        let mut hidden = |ty, source_type, role| {
            let declaration = Declaration::new(Name::EMPTY, source.declaration.location);
            parameters.push(Parameter { declaration, ty, source_type, by_reference: true, role });
        };
        if let Some(this) = source.this {
            hidden(this, this, ParameterRole::This);
        }
        if uses_memory && types.is_aggregate(result) {
            hidden(std::mem::replace(&mut result, Type::VOID), source.result, ParameterRole::Result);
        }
        for &local in &source.parameters {
            let tree::Local { declaration, ty: source_type } = &program.locals[local];
            let ty = types.erased(*source_type);
            let by_reference = match types.kind(ty) {
                TypeKind::Object(Object::Stream { .. }) => true,
                TypeKind::Object(Object::RayQuery { .. }) => false,
                _ => {
                    declaration.is(Qualifiers::OUT | Qualifiers::REFERENCE | Qualifiers::MESH_OUTPUT)
                        || (uses_memory && types.is_aggregate(ty))
                        || (types.has_array(ty) && !types.contains_resource(ty))
                }
            };
            let (declaration, source_type) = (declaration.clone(), *source_type);
            parameters.push(Parameter { declaration, ty, source_type, by_reference, role: ParameterRole::Declared });
        }
        ir::Function {
            declaration: source.declaration.clone(),
            scopes: source.scopes.clone(),
            parameters,
            result,
            source_result: source.result,
            no_inline,
            body: Body::default(),
        }
    }
}

/// A function that the compiler makes up: it has no parameters.
pub fn synthetic(declaration: &Declaration, result: Type, body: Body) -> ir::Function {
    let declaration = Declaration::new(declaration.name, declaration.location);
    ir::Function {
        declaration,
        scopes: Vec::new(),
        parameters: Vec::new(),
        result,
        source_result: result,
        no_inline: false,
        body,
    }
}

impl Lowerer<'_, '_> {
    fn function_body(&mut self, source: &tree::Function, function: &ir::Function, body: tree::StmtId) -> Value {
        self.writes.scan_statement(Code { program: self.program, types: &self.b.module.types }, body);
        for &local in &self.writes.locals {
            self.unit.locals[local].is_written = true;
        }
        let mut declared = source.parameters.iter().copied();
        let mut result_place = None;
        for (index, parameter) in function.parameters.iter().enumerate() {
            let op = if parameter.by_reference { Op::Reference(index as u32) } else { Op::Parameter(index as u32) };
            let value = self.b.emit(op, parameter.ty, &[]);
            let local = if parameter.role == ParameterRole::Declared { declared.next() } else { None };
            self.parameters.push(local);
            match (local, parameter.role) {
                (Some(local), _) if parameter.by_reference => self.unit.locals[local].root = Some(Root::Place(value)),
                (Some(local), _) => self.declare(local, Some(value)),
                (None, ParameterRole::This) => self.this = value,
                (None, _) => result_place = Some(value),
            }
        }
        let result_type = self.erased(source.result);
        let result = self.b.slot(result_type);
        self.exits.function = Some((self.b.begin_scope(), result, source.declaration.qualifiers));
        self.statement(body);
        self.b.end();
        if result_type == Type::VOID || !self.b.is_reachable() {
            return Value::NONE;
        }
        let value = self.b.read(result);
        result_place.map_or(value, |place| self.b.emit(Op::Store, Type::VOID, &[place, value]))
    }

    #[inline]
    pub fn erased(&mut self, ty: Type) -> Type {
        if ty.is_numeric() { ty.with_element(ty.element().erased()) } else { self.b.module.types.erased(ty) }
    }

    /// Gives a local variable its storage and its first value.
    pub fn declare(&mut self, local: LocalId, initial: Option<Value>) {
        let source = &self.program.locals[local];
        let ty = self.erased(source.ty);
        let initial =
            initial.or_else(|| self.new_queries(ty)).map(|value| self.qualify(value, source.declaration.qualifiers));
        let is_indexable = |value: Value| {
            value.is_constant() || self.b.module.types.contains_resource(ty) || !self.b.module.types.has_array(ty)
        };
        let root = match initial {
            Some(value) if !self.unit.locals[local].is_written && is_indexable(value) => Root::Value(value),
            _ => self.storage(ty),
        };
        self.unit.locals[local].root = Some(root);
        if let (Some(value), Root::Slot(_) | Root::Place(_)) = (initial, root) {
            self.write(&Lvalue::new(root, ty), value);
        }
    }

    pub fn storage(&mut self, ty: Type) -> Root {
        if self.b.module.types.is_aggregate(ty) {
            Root::Place(self.b.variable(ty))
        } else {
            Root::Slot(self.b.slot(ty))
        }
    }

    /// The first value of a variable that holds `RayQuery`s and has no initialiser.
    pub fn new_queries(&mut self, ty: Type) -> Option<Value> {
        let types = &self.b.module.types;
        if ty.is_numeric() || !types.contains(ty, &|kind| matches!(kind, TypeKind::Object(Object::RayQuery { .. }))) {
            return None;
        }
        if !types.is_aggregate(ty) {
            return Some(self.b.apply(Operation::AllocateRayQuery, ty, &[]));
        }
        let members: ir::Values = (0..types.member_count(ty))
            .map(|index| {
                let member = self.b.module.types.member(ty, index);
                self.new_queries(member).unwrap_or_else(|| self.b.undefined(member))
            })
            .collect();
        Some(self.b.compose(ty, &members))
    }

    /// Applies the qualifiers of the variable that a value goes into.
    pub fn qualify(&mut self, value: Value, qualifiers: Qualifiers) -> Value {
        match self.b.body.op(value) {
            Op::HeapHandle { is_sampler, .. } if qualifiers.contains(Qualifiers::GLOBALLY_COHERENT) => {
                let operands = ir::Values::from(self.b.body.operands(value));
                self.b.emit(Op::HeapHandle { is_sampler, globally_coherent: true }, self.b.ty(value), &operands)
            }
            _ if qualifiers.contains(Qualifiers::PRECISE) => self.mark_precise(value),
            _ => value,
        }
    }

    fn mark_precise(&mut self, value: Value) -> Value {
        let ty = self.b.ty(value);
        if ty.is_numeric() {
            return self.b.emit(Op::Precise, ty, &[value]);
        }
        if !self.b.module.types.is_aggregate(ty) {
            return value;
        }
        let members: ir::Values = self.b.members(value).into_iter().map(|member| self.mark_precise(member)).collect();
        self.b.compose(ty, &members)
    }
}
