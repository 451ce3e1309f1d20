//! Places as pointers, and the loads and stores through them.

use hlslc_ir::{Op as Ir, Space, Value};
use hlslc_lang::{Object, Operation, Scalar, Type, TypeKind};
use spirv::{Capability, MemoryAccess, Op, StorageClass};

use super::Emitter;
use super::types::Layout;
use crate::layout::{holds_data, true_matrix};
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// An access chain that is not written yet.
#[derive(Clone)]
pub struct Pointer {
    /// The base, then the indices.
    pub chain: Words,
    pub class: StorageClass,
    pub ty: Type,
    /// The SPIR-V type of what it points to.
    pub pointee: Id,
    pub layout: Option<Layout>,
    /// Whether the whole chain is known from the start of the function.
    pub is_fixed: bool,
    pub is_non_uniform: bool,
    pub is_coherent: bool,
    /// That of a device address.
    pub alignment: u32,
    /// If this is a row of a matrix that is stored as an array of columns: its index, which follows the column's.
    pub row: Option<Id>,
}

impl Pointer {
    pub fn new(base: Id, class: StorageClass, ty: Type, pointee: Id) -> Pointer {
        Pointer {
            chain: Words::from_elem(base, 1),
            class,
            ty,
            pointee,
            layout: None,
            is_fixed: true,
            is_non_uniform: false,
            is_coherent: class == StorageClass::Workgroup,
            alignment: 0,
            row: None,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn pointer(&mut self, place: Value) -> Pointer {
        if self.body.op(place) != Ir::Access {
            return self.root_pointer(place);
        }
        let (mut pointer, index) = (self.pointer(self.body.operand(place, 0)), self.body.operand(place, 1));
        match self.module.constants.as_u32(index) {
            Some(number) => self.step(&mut pointer, number),
            None if self.is_its_member(pointer.ty) => self.step(&mut pointer, 0),
            None => {
                let index = self.integer_id(index);
                pointer.is_fixed = false;
                self.enter(&mut pointer, index, self.body[place].ty);
            }
        }
        pointer
    }

    pub(super) fn push_index(&mut self, pointer: &mut Pointer, index: Value) {
        pointer.chain.push(self.integer_id(index));
        pointer.is_fixed &= self.module.constants.as_u32(index).is_some();
    }

    pub(super) fn point_to(&mut self, pointer: &mut Pointer, ty: Type) {
        (pointer.ty, pointer.pointee) = (ty, self.stored_type(ty, pointer.layout));
        pointer.alignment = pointer.alignment.min(self.scalar_alignment(ty));
    }

    /// Moves a pointer to a field, element, row or component.
    fn step(&mut self, pointer: &mut Pointer, index: u32) {
        let (types, outer) = (&self.module.types, pointer.ty);
        let member = types.member(outer, index);
        if self.is_its_member(outer) {
            pointer.ty = member;
            return;
        }
        // A constant index past the end would make the module invalid; reading there gives anything.
        let last = types.member_count(outer).wrapping_sub(1);
        let mut position = index.min(last);
        if let TypeKind::Struct(id) = types.kind(outer) {
            position = match &mut pointer.layout {
                Some(layout) => {
                    let placed = self.layouts.of_struct(self.module, id, layout.rule).members[index as usize];
                    layout.row_major = types.structs[id].fields[index as usize].is_row_major();
                    placed.map_or(0, |member| member.index)
                }
                None => self.member_index(outer, index),
            };
        }
        let position = self.u32_id(position);
        self.enter(pointer, position, member);
    }

    fn enter(&mut self, pointer: &mut Pointer, index: Id, member: Type) {
        let is_array = true_matrix(pointer.ty).is_some() && !pointer.ty.element().is_float();
        if is_array && pointer.layout.is_some_and(|layout| !layout.row_major) {
            (pointer.row, pointer.ty) = (Some(index), member);
            return;
        }
        pointer.chain.push(index);
        pointer.chain.extend(pointer.row.take());
        self.point_to(pointer, member);
    }

    fn scalar_alignment(&self, ty: Type) -> u32 {
        let innermost = self.module.types.innermost(ty);
        if innermost.is_numeric() { innermost.element().bytes() } else { 8 }
    }

    fn root_pointer(&mut self, root: Value) -> Pointer {
        let (ty, operands) = (self.type_of(root), if root.is_instruction() { self.body.operands(root) } else { &[] });
        match self.body.op(root) {
            Ir::Variable | Ir::Reference(_) => {
                Pointer::new(self.id(root), StorageClass::Function, ty, self.type_id(ty))
            }
            Ir::Global(global) => {
                let mut pointer = self.global_pointer(global);
                if self.per_vertex.contains(&global) {
                    pointer.chain.push(self.u32_id(0));
                }
                pointer
            }
            Ir::Contents => match self.module.types.kind(self.type_of(operands[0])) {
                TypeKind::Object(Object::BufferPointer { pointee, alignment }) => {
                    let (base, (pointee, _)) = (self.id(operands[0]), self.device_pointer_type(pointee));
                    self.device_pointer(base, ty, pointee, alignment.max(self.scalar_alignment(ty)))
                }
                _ => self.buffer_contents(operands[0], ty),
            },
            Ir::Element => self.buffer_element(operands[0], operands[1], ty),
            Ir::Bytes { .. } => {
                let (offset, two) = (self.id_as(operands[1], Scalar::U32), self.u32_id(2));
                let index = match self.module.constants.as_u32(operands[1]) {
                    Some(offset) => self.u32_id(offset / 4),
                    None => self.emit(Op::ShiftRightLogical, Type::U32, &[offset, two]),
                };
                let mut pointer = self.buffer_array(operands[0], Type::U32);
                pointer.chain.push(index);
                pointer.is_fixed &= self.module.constants.as_u32(operands[1]).is_some();
                pointer
            }
            Ir::Address { .. } => {
                let (address, (pointee, pointer_type)) = (self.id(operands[0]), self.device_pointer_type(ty));
                let base = self.emit_typed(Op::ConvertUToPtr, pointer_type, &[address]);
                self.device_pointer(base, ty, pointee, self.module.constants.as_u32(operands[1]).unwrap_or(4))
            }
            Ir::Texel => self.texel_pointer(operands, ty),
            _ => Pointer::new(self.error(Message::NoVulkanForm("this reference")), StorageClass::Function, ty, NO_ID),
        }
    }

    fn device_pointer(&mut self, base: Id, ty: Type, pointee: Id, alignment: u32) -> Pointer {
        self.require(Capability::PhysicalStorageBufferAddresses);
        if !alignment.is_power_of_two() {
            self.error(Message::BadAlignment(alignment));
        }
        let layout = Some(Layout { rule: self.options.layout.storage_rule(), row_major: false });
        Pointer {
            layout,
            is_fixed: false,
            alignment,
            ..Pointer::new(base, StorageClass::PhysicalStorageBuffer, ty, pointee)
        }
    }

    /// Writes the access chain.
    pub(super) fn address(&mut self, pointer: &Pointer) -> Id {
        if let [base] = pointer.chain[..] {
            return base;
        }
        let ty = self.pointer_type(pointer.class, pointer.pointee);
        if pointer.is_fixed {
            return self.hoist(Op::AccessChain, ty, &pointer.chain);
        }
        let id = self.emit_typed(Op::AccessChain, ty, &pointer.chain);
        self.mark_non_uniform(id, pointer.is_non_uniform);
        id
    }

    /// The pointer of a place, with its access chain written, or reused if an earlier use wrote it.
    fn addressed(&mut self, place: Value) -> Pointer {
        let mut pointer = self.pointer(place);
        if pointer.chain.len() > 1 && !pointer.is_fixed && self.is_direct(&pointer) {
            if self.function.ids[place.index()] == NO_ID {
                let id = self.address(&pointer);
                self.function.remember(place, id);
            }
            pointer.chain = Words::from_elem(self.function.ids[place.index()], 1);
        }
        pointer
    }

    /// Whether the memory holds the very type that values have.
    fn is_direct(&mut self, pointer: &Pointer) -> bool {
        pointer.layout.is_none() || pointer.pointee == self.type_id(pointer.ty)
    }

    /// The type of `uint`s, if the memory holds those for a scalar or vector of `bool`.
    fn stored_truths(&mut self, pointer: &Pointer) -> Option<Type> {
        let is_bool =
            pointer.ty.is_numeric() && pointer.ty.element() == Scalar::Bool && true_matrix(pointer.ty).is_none();
        is_bool.then(|| pointer.ty.with_element(Scalar::U32)).filter(|&ty| self.type_id(ty) == pointer.pointee)
    }

    fn members_of(&mut self, pointer: &Pointer) -> Vec<Pointer> {
        let types = &self.module.types;
        let present =
            (0..types.member_count(pointer.ty)).filter(|&index| holds_data(types, types.member(pointer.ty, index)));
        let member = |index| {
            let mut member = pointer.clone();
            self.step(&mut member, index);
            member
        };
        present.map(member).collect()
    }

    pub(super) fn load_place(&mut self, place: Value) -> Id {
        if let Ir::Global(global) = self.body.op(place)
            && self.module.globals[global].space == Space::Specialization
        {
            return self.specialization_constant(global);
        }
        let pointer = self.addressed(place);
        self.load(&pointer)
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Id {
        if self.is_direct(pointer) {
            let operands = self.access_operands(pointer, None);
            return self.emit(Op::Load, pointer.ty, &operands);
        } else if let Some(stored) = self.stored_truths(pointer) {
            let operands = self.access_operands(pointer, None);
            let words = self.emit(Op::Load, stored, &operands);
            return self.convert(words, stored, Scalar::Bool);
        }
        let members: Words = self.members_of(pointer).iter().map(|member| self.load(member)).collect();
        if self.is_its_member(pointer.ty) {
            members[0]
        } else {
            self.emit(Op::CompositeConstruct, pointer.ty, &members)
        }
    }

    pub(super) fn store_place(&mut self, place: Value, value: Value) {
        // One store of an undefined value is enough to keep a variable written.
        if self.module.constants.is_undefined(value) && !self.function.left_undefined.insert(self.body.root(place)) {
            return;
        }
        self.check_can_be_chosen(self.type_of(value));
        let (value, pointer) = (self.id(value), self.addressed(place));
        self.store(&pointer, value);
    }

    pub(super) fn store(&mut self, pointer: &Pointer, mut value: Id) {
        if !self.is_direct(pointer) {
            if self.stored_truths(pointer).is_none() {
                return self.store_members(pointer, value);
            }
            value = self.convert(value, pointer.ty, Scalar::U32);
        }
        let operands = self.access_operands(pointer, Some(value));
        self.code.push(Op::Store, &operands);
    }

    fn store_members(&mut self, pointer: &Pointer, value: Id) {
        for (index, member) in (0..).zip(self.members_of(pointer)) {
            let is_whole = self.is_its_member(pointer.ty);
            let part = if is_whole { value } else { self.emit(Op::CompositeExtract, member.ty, &[value, index]) };
            self.store(&member, part);
        }
    }

    /// Stores the contents of a variable in a place.
    pub(super) fn copy_back(&mut self, place: Value, variable: Id) {
        let (value, pointer) = (self.emit(Op::Load, self.type_of(place), &[variable]), self.pointer(place));
        self.store(&pointer, value);
    }

    /// The operands of a load, or of a store of `stored`.
    fn access_operands(&mut self, pointer: &Pointer, stored: Option<Id>) -> Words {
        let mut operands: Words = [self.address(pointer)].into_iter().chain(stored).collect();
        let (mut mask, mut extra) = (MemoryAccess::NONE, Words::new());
        if pointer.alignment > 0 {
            mask |= MemoryAccess::ALIGNED;
            extra.push(pointer.alignment);
        }
        if pointer.is_coherent && self.options.vulkan_memory_model {
            let direction = if stored.is_some() {
                MemoryAccess::MAKE_POINTER_AVAILABLE
            } else {
                MemoryAccess::MAKE_POINTER_VISIBLE
            };
            mask |= direction | MemoryAccess::NON_PRIVATE_POINTER;
            extra.push(self.memory_scope(pointer.class == StorageClass::Workgroup));
        }
        if !mask.is_empty() {
            operands.push(mask.bits());
            operands.extend(extra);
        }
        operands
    }

    /// Loads or stores a word of a raw buffer: `handle, index` and perhaps the word.
    pub(super) fn access_word(&mut self, operands: &[Value]) -> Id {
        let pointer = self.buffer_element(operands[0], operands[1], Type::U32);
        let Some(&word) = operands.get(2) else { return self.load(&pointer) };
        let word = self.id(word);
        self.store(&pointer, word);
        NO_ID
    }

    /// The pointer for `Evaluate*` or `GetAttributeAtVertex`.
    pub(super) fn input_pointer(&mut self, operation: Operation, place: Value) -> Pointer {
        let pointer = self.pointer(place);
        if pointer.class != StorageClass::Input {
            self.error(Message::NoVulkanOperation(operation));
        }
        pointer
    }
}
