//! The walk over a function.

use hlslc_ir::{Export, FunctionId, Op as Ir, Origin, RegionId, Value};
use hlslc_lang::{Object, Operation, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, FunctionControl, LinkageType, Op, StorageClass};

use super::Emitter;
use super::control::Frame;
use crate::lower::Native;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Section, Words, string_words};

#[derive(Default)]
pub struct FunctionState {
    /// By the position of the instruction; none until it is computed.
    pub ids: Vec<Id>,
    /// The values that were computed at a use, and so are known only in the arm of that use.
    remembered: Vec<Value>,
    parameters: Words,
    pub variables: Section,
    /// What is the same throughout the function, and is computed once in its first block.
    pub prologue: Section,
    hoisted: FxHashMap<Words, Id>,
    pub frames: Vec<Frame>,
    /// How many of them have merge blocks.
    pub depth: u32,
    /// The operands of the `OpLoopMerge` that the current block still needs.
    pub loop_merge: Option<[u32; 3]>,
    /// The `if`s that are left from inside another region.
    pub left_from_within: FxHashSet<RegionId>,
    /// The roots of the places in which something undefined has been stored.
    pub left_undefined: FxHashSet<Value>,
    /// The reads of textures whose residency is asked for, with the id of that status.
    pub statuses: FxHashMap<Value, Id>,
    /// The outermost instruction around the first use of a rasterizer-ordered view.
    interlock_start: Option<Value>,
}

impl FunctionState {
    pub fn remember(&mut self, value: Value, id: Id) {
        self.ids[value.index()] = id;
        self.remembered.push(value);
    }

    pub fn remembered_count(&self) -> usize {
        self.remembered.len()
    }

    pub fn forget_since(&mut self, count: usize) {
        for value in self.remembered.drain(count..) {
            self.ids[value.index()] = NO_ID;
        }
    }
}

impl Emitter<'_> {
    pub(super) fn write_export(&mut self, export: Export) {
        self.entry = Default::default();
        let declaration = &self.module.functions[export.function].declaration;
        let id = self.write_function(export.function, None);
        if self.options.environment != crate::Environment::Universal1_5 {
            self.error_at(declaration.location, Message::ExportNeedsLinkage);
        }
        self.require(Capability::Linkage);
        let mut operands = string_words(&self.names[export.rename.unwrap_or(declaration.name)]);
        operands.push(LinkageType::Export as u32);
        self.out.decorate(id, Decoration::LinkageAttributes, &operands);
    }

    /// Writes a function and those that it calls. A hull shader ends with a call of its `patch_function`.
    pub(super) fn write_function(&mut self, id: FunctionId, patch_function: Option<Id>) -> Id {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let function = &self.module.functions[id];
        for (_, inst) in function.body.iter() {
            if let Ir::Call(callee) = inst.op
                && !self.module.functions[callee].body.is_empty()
            {
                self.write_function(callee, None);
            }
        }
        (self.body, self.origin) = (&function.body, Origin::at(function.declaration.location));
        self.function = FunctionState { ids: vec![NO_ID; function.body.len()], ..Default::default() };
        self.code.words.reserve(function.body.len() * 4);
        self.survey();
        let result = self.write_signature(id);
        self.block = self.out.new_id();
        self.out.functions.push(Op::Label, &[self.block]);
        self.begin_debug_function(id, result);
        self.write_body(patch_function);
        for section in [&mut self.function.variables, &mut self.function.prologue, &mut self.code] {
            self.out.functions.append(section);
        }
        self.out.functions.push(Op::FunctionEnd, &[]);
        self.functions.insert(id, result);
        result
    }

    fn write_signature(&mut self, id: FunctionId) -> Id {
        let function = &self.module.functions[id];
        let mut types = Words::from_elem(self.type_id(function.result), 1);
        for parameter in &function.parameters {
            let ty = self.type_id(parameter.ty);
            types.push(if parameter.by_reference { self.pointer_type(StorageClass::Function, ty) } else { ty });
        }
        let (result, signature) = (self.out.new_id(), self.out.unique_type(Op::TypeFunction, &types));
        let control = if function.no_inline { FunctionControl::DONT_INLINE } else { FunctionControl::NONE };
        self.out.functions.push(Op::Function, &[types[0], result, control.bits(), signature]);
        self.out.name(result, &self.names[function.declaration.name]);
        for &ty in &types[1..] {
            let parameter = self.out.new_id();
            self.out.functions.push(Op::FunctionParameter, &[ty, parameter]);
            self.function.parameters.push(parameter);
        }
        result
    }

    /// Finds what must be known before the instructions that it concerns are written.
    fn survey(&mut self) {
        let (body, mut open) = (self.body, Vec::new());
        let root_global = |place| if let Ir::Global(global) = body.op(body.root(place)) { Some(global) } else { None };
        for (value, inst) in body.iter() {
            match inst.op {
                Ir::If(region) | Ir::Switch(region) | Ir::Loop(region) | Ir::Scope(region) => open.push(region),
                Ir::End(_) => _ = open.pop(),
                Ir::Exit(region) if open.last() != Some(&region) => {
                    if matches!(body[body.regions[region].open].op, Ir::If(_)) {
                        self.function.left_from_within.insert(region);
                    }
                }
                Ir::Do(Operation::Status) => _ = self.function.statuses.insert(body.operand(value, 0), NO_ID),
                Ir::Do(Operation::AttributeAtVertex) => self.per_vertex.extend(root_global(body.operand(value, 0))),
                Ir::Do(Operation::DispatchMesh) => {
                    self.task_payloads.extend(self.whole_shared_variable(body.operand(value, 3)))
                }
                Ir::Handle(_) | Ir::HeapHandle { .. } if self.is_rasterizer_ordered(inst.ty) => {
                    let outermost = open.first().map_or(value, |&region| body.regions[region].open);
                    self.function.interlock_start.get_or_insert(outermost);
                }
                _ => {}
            }
        }
    }

    fn write_body(&mut self, patch_function: Option<Id>) {
        let body = self.body;
        let mut position = 0;
        while position < body.len() {
            let value = Value::at(position);
            let inst = &body[value];
            position += 1;
            match inst.op {
                Ir::Nop | Ir::Phi | Ir::Compose | Ir::Extract | Ir::Access => continue,
                Ir::Else(_) | Ir::Case { .. } => self.next_arm(),
                Ir::Continuing(region) => self.begin_continuing(value, region),
                Ir::End(region) => self.end_region(value, region),
                // Nothing reaches the rest of this arm.
                Ir::If(region) | Ir::Switch(region) | Ir::Loop(region) | Ir::Scope(region) if self.block == NO_ID => {
                    position = body.regions[region].end.index() + 1;
                }
                _ if self.block == NO_ID => {}
                op => {
                    (self.origin, self.is_precise) = (inst.origin, inst.precise);
                    if self.function.interlock_start == Some(value) {
                        self.begin_interlock();
                    }
                    if op == Ir::Return {
                        self.function.interlock_start.inspect(|_| self.code.push(Op::EndInvocationInterlockEXT, &[]));
                        patch_function.inspect(|&function| self.call_patch_function(function));
                    }
                    self.instruction(value, op, inst.ty);
                }
            }
        }
    }

    fn instruction(&mut self, value: Value, op: Ir, ty: Type) {
        let operands = self.body.operands(value);
        if !op.is_place()
            && !matches!(op, Ir::Handle(_) | Ir::HeapHandle { .. } | Ir::Exit(_) | Ir::Continue(_) | Ir::Repeat(_))
        {
            self.mark_line();
        }
        self.function.ids[value.index()] = match op {
            Ir::If(region) => return self.begin_if(value, region),
            Ir::Switch(region) => return self.begin_switch(value, region),
            Ir::Loop(region) => return self.begin_loop(value, region),
            Ir::Scope(region) => return self.begin_scope(region),
            Ir::Exit(_) | Ir::Continue(_) => return self.jump(value),
            Ir::Repeat(region) => return self.repeat(region, true),
            Ir::Unreachable => return self.terminate(Op::Unreachable, &[]),
            Ir::Return => {
                let result = self.ids(operands);
                return self.terminate(if result.is_empty() { Op::Return } else { Op::ReturnValue }, &result);
            }
            Ir::Parameter(index) | Ir::Reference(index) => self.function.parameters[index as usize],
            Ir::Variable => self.local_variable(ty),
            Ir::Load => self.load_place(operands[0]),
            Ir::Store => return self.store_place(operands[0], operands[1]),
            Ir::Call(callee) => self.call(callee, ty, operands),
            Ir::Do(operation) => self.operation(value, operation, ty, operands),
            Ir::Target(target) => match Native::of(target) {
                Native::LoadWord | Native::StoreWord => self.access_word(operands),
                Native::Glsl => {
                    let operands = self.ids(operands);
                    self.emit_glsl_number(target.code.into(), ty, &operands)
                }
                Native::Core => {
                    let operands = self.ids(operands);
                    self.emit(Op::from_u32(target.code.into()).expect("lowering names an opcode"), ty, &operands)
                }
            },
            _ => return,
        };
    }

    fn operation(&mut self, value: Value, operation: Operation, ty: Type, operands: &[Value]) -> Id {
        self.arithmetic(operation, ty, operands)
            .or_else(|| self.texture_operation(value, operation, ty, operands))
            .or_else(|| self.wave_operation(operation, ty, operands))
            .or_else(|| self.synchronizing_operation(operation, ty, operands))
            .or_else(|| self.stage_operation(operation, ty, operands))
            .or_else(|| self.ray_operation(operation, ty, operands))
            .or_else(|| self.inline_operation(operation, ty, operands))
            .unwrap_or_else(|| self.error(Message::NoVulkanOperation(operation)))
    }

    /// Arguments that are passed by reference go through local variables, as SPIR-V demands.
    fn call(&mut self, callee: FunctionId, ty: Type, arguments: &[Value]) -> Id {
        let function = &self.module.functions[callee];
        let Some(&id) = self.functions.get(&callee) else {
            return self.error(Message::Undefined(&self.names[function.declaration.name]));
        };
        let (mut operands, mut copies) = (Words::from_elem(id, 1), Vec::new());
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            if !parameter.by_reference || matches!(self.body.op(argument), Ir::Variable | Ir::Reference(_)) {
                operands.push(self.id(argument));
                continue;
            }
            let (copy, value) = (self.local_variable(parameter.ty), self.load_place(argument));
            self.code.push(Op::Store, &[copy, value]);
            copies.push((argument, copy));
            operands.push(copy);
        }
        let result = self.emit(Op::FunctionCall, ty, &operands);
        copies.into_iter().for_each(|(place, copy)| self.copy_back(place, copy));
        result
    }

    /// Computes something in the function's first block, once. Its operands are global or were hoisted.
    pub(super) fn hoist(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        *self.function.hoisted.entry([ty].iter().chain(operands).copied().collect()).or_insert_with(|| {
            let id = self.out.new_id();
            self.function.prologue.push_parts(op as u32, &[ty, id], operands);
            id
        })
    }

    /// A ray query is a variable, and SPIR-V cannot choose among those at run time.
    pub(super) fn check_can_be_chosen(&mut self, ty: Type) {
        let is_query = |kind| matches!(kind, TypeKind::Object(Object::RayQuery { .. }));
        if !ty.is_numeric() && self.module.types.contains(ty, &is_query) {
            self.error(Message::NoVulkanForm("a choice among ray queries at run time"));
        }
    }
}
