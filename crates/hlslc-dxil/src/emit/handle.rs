//! The handles of resources: from a range of registers, from a library's global, or from a descriptor heap.

use hlslc_ir::{Op, ResourceForm, ResourceId, Value};
use hlslc_lang::Scalar;
use rustc_hash::FxHashMap;

use super::Emitter;
use crate::flags::ShaderFlags;
use crate::llvm::{self, Attachment, BinaryOperator, InstructionKind, TypeId};
use crate::lower::opcode_of;
use crate::opcode::{Opcode, named_type};
use crate::resources::ResourceProperties;

impl Emitter<'_, '_> {
    /// Makes each handle whose index is a constant once, in the entry block.
    pub(super) fn create_constant_handles(&mut self) {
        let mut known = FxHashMap::default();
        for (value, inst) in self.body.iter() {
            if let Op::Handle(resource) = inst.op
                && let Some(index) = self.module.constants.as_u32(self.body.operand(value, 0))
            {
                self.origin = inst.origin;
                self.values[value.index()] =
                    Some(*known.entry((resource, index)).or_insert_with(|| self.handle(value)));
            }
        }
    }

    /// What is known of the resource behind a handle.
    pub(super) fn properties(&mut self, handle: Value) -> Option<ResourceProperties> {
        match self.body.op(handle) {
            Op::Handle(resource) => Some(self.program.resources.get(resource).properties),
            Op::HeapHandle { globally_coherent, .. } => {
                let ty = self.module.types.as_resource(self.body[handle].ty)?;
                let mut properties =
                    ResourceProperties::new(&self.module.types, &mut self.shared.layouts, ty, ResourceForm::Variable);
                properties.is_globally_coherent = globally_coherent && ty.is_writable();
                Some(properties)
            }
            _ => None,
        }
    }

    fn counter_is_used(&self, handle: Value) -> bool {
        let is_update = |op| matches!(op, Op::Target(_)) && opcode_of(op) == Some(Opcode::BufferUpdateCounter);
        let mut later = self.body.between(handle, Value::at(self.body.len()));
        later.any(|(value, inst)| is_update(inst.op) && self.body.operand(value, 0) == handle)
    }

    pub(super) fn handle(&mut self, handle: Value) -> llvm::Value {
        let &[index, non_uniform] = self.body.operands(handle) else { unreachable!("a handle has two operands") };
        let scalar = self.module.ty(self.body, index).element();
        let (index, non_uniform) = (self.value(index), self.value(non_uniform));
        let index = self.convert(index, scalar, Scalar::U32);
        let Some(mut properties) = self.properties(handle) else { return index };
        let created = match self.body.op(handle) {
            Op::Handle(resource) => self.bound_handle(resource, index, non_uniform),
            op => {
                let is_sampler = matches!(op, Op::HeapHandle { is_sampler: true, .. });
                let may_count =
                    properties.ty.is_writable() && properties.kind == crate::resources::Kind::StructuredBuffer;
                properties.has_counter = may_count && self.counter_is_used(handle);
                self.requirements.flags |=
                    if is_sampler { ShaderFlags::SAMPLER_HEAP } else { ShaderFlags::RESOURCE_HEAP };
                let is_sampler = self.llvm().scalar(TypeId::I1, is_sampler.into());
                self.call_operation(Opcode::CreateHandleFromHeap, TypeId::VOID, &[index, is_sampler, non_uniform])
            }
        };
        self.require_for_resource(handle, properties);
        if !self.program.options.has_model(6) {
            return created;
        }
        let words = properties.words().map(|word| self.llvm().i32(word));
        let ty = named_type("ResourceProperties", TypeId::VOID, self.llvm());
        let words = self.llvm().aggregate(ty, &words);
        self.call_operation(Opcode::AnnotateHandle, TypeId::VOID, &[created, words])
    }

    fn bound_handle(&mut self, id: ResourceId, index: llvm::Value, non_uniform: llvm::Value) -> llvm::Value {
        self.requirements.resources.insert(id);
        let resource = self.program.resources.get(id);
        let ([space, first], last) = (resource.place(), resource.binding.last_register());
        // Inlining and unrolling can leave an index past the end, which the validator refuses. DXC takes element 0 too.
        let is_past_end = self.llvm().as_scalar(index).is_some_and(|index| index > last.wrapping_sub(first).into());
        let index = if is_past_end { self.llvm().i32(0) } else { index };
        if let Some(global) = self.symbols.resource_global(id) {
            return self.library_handle(global, index, non_uniform);
        }
        let register = self.add_constant(index, first);
        let class = self.llvm().scalar(TypeId::I8, resource.binding.class as u64);
        if !self.program.options.has_model(6) {
            let range = self.llvm().i32(resource.id);
            return self.call_operation(Opcode::CreateHandle, TypeId::VOID, &[class, range, register, non_uniform]);
        }
        let [first, last, space] = [first, last, space].map(|word| self.llvm().i32(word));
        let ty = named_type("ResBind", TypeId::VOID, self.llvm());
        let binding = self.llvm().aggregate(ty, &[first, last, space, class]);
        self.call_operation(Opcode::CreateHandleFromBinding, TypeId::VOID, &[binding, register, non_uniform])
    }

    fn library_handle(&mut self, global: llvm::Value, index: llvm::Value, non_uniform: llvm::Value) -> llvm::Value {
        let (mut pointer, mut ty) = (global, self.symbols.llvm.globals[global.index()].content);
        if let llvm::Type::Array(element, _) = self.symbols.llvm.types[ty] {
            let zero = self.llvm().i32(0);
            (pointer, ty) = (self.element_pointer(&[global, zero, index], element), element);
            if self.llvm().as_scalar(non_uniform) == Some(1) && !pointer.is_constant() {
                let node = self.llvm().md_i32_node(&[1]);
                self.code.attach(pointer, Attachment::NonUniform, node);
            }
        }
        let resource = self.push(InstructionKind::Load { alignment: 4 }, ty, &[pointer]);
        self.call_operation(Opcode::CreateHandleForLib, ty, &[resource])
    }

    /// `value op constant` on 32-bit integers, folded if the value is a constant too.
    pub(super) fn with_constant(&mut self, operator: BinaryOperator, value: llvm::Value, constant: u32) -> llvm::Value {
        let folded = self.llvm().as_scalar(value).map(|known| match operator {
            BinaryOperator::Mul => (known as u32).wrapping_mul(constant),
            BinaryOperator::UDiv => known as u32 / constant,
            BinaryOperator::URem => known as u32 % constant,
            _ => (known as u32).wrapping_add(constant),
        });
        let number = self.llvm().i32(folded.unwrap_or(constant));
        if folded.is_some() { number } else { self.binary(operator, value, number) }
    }

    pub(super) fn add_constant(&mut self, value: llvm::Value, constant: u32) -> llvm::Value {
        if constant == 0 { value } else { self.with_constant(BinaryOperator::Add, value, constant) }
    }
}
