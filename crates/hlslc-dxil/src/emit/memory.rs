//! Memory that LLVM addresses: variables, globals, payloads and records.

use hlslc_ir::{ConstantKind, GlobalId, Op, Space, Value};
use hlslc_lang::layout::matrix_vectors;
use hlslc_lang::{Atomic, Qualifiers, Scalar, Shape, Type, TypeKind};

use super::{Emitter, Operands, register_bits};
use crate::llvm::{
    self, AddressSpace, AtomicOperator, BinaryOperator, CastOperator, Constant, InstructionKind, Linkage, TypeId,
    ValueKind,
};
use crate::messages::Error;
use crate::opcode::Opcode;
use crate::symbols::{Form, scalar_type};

fn alignment(ty: TypeId) -> u8 {
    match ty {
        TypeId::I16 | TypeId::F16 => 2,
        TypeId::I64 | TypeId::F64 => 8,
        _ => 4,
    }
}

impl Emitter<'_, '_> {
    /// Gives each root of a place its pointer. Drivers want every `alloca` in the entry block.
    pub(super) fn declare_memory(&mut self) {
        let mut mesh_payload = None;
        for (value, inst) in self.body.iter().filter(|(_, inst)| inst.op.is_place()) {
            self.origin = inst.origin;
            self.values[value.index()] = match inst.op {
                Op::Variable => {
                    let pointer = self.symbols.pointer_type(inst.ty, AddressSpace::Default);
                    Some(self.allocate(pointer))
                }
                Op::Reference(index) => Some(llvm::Value::new(ValueKind::Argument, index as usize)),
                Op::Global(id) => match self.module.globals[id].space {
                    Space::Input | Space::Output => None,
                    Space::RayPayload | Space::HitAttributes => {
                        let position = self.program.argument_globals(self.routine).position(|other| other == id);
                        position.map(|position| llvm::Value::new(ValueKind::Argument, position))
                    }
                    Space::TaskPayload => Some(*mesh_payload.get_or_insert_with(|| {
                        let pointer = self.symbols.pointer_type(inst.ty, AddressSpace::Default);
                        self.call_operation(Opcode::GetMeshPayload, pointer, &[])
                    })),
                    _ => Some(self.global(id)),
                },
                _ => None,
            };
        }
        self.allocate_matrix_buffers();
        self.declare_helper_state();
    }

    pub(super) fn allocate(&mut self, pointer: TypeId) -> llvm::Value {
        let one = self.llvm().i32(1);
        let alignment = self.widest_alignment(self.symbols.llvm.types.pointee(pointer).0);
        self.push(InstructionKind::Alloca { alignment }, pointer, &[one])
    }

    fn widest_alignment(&self, ty: TypeId) -> u8 {
        match &self.symbols.llvm.types[ty] {
            llvm::Type::Array(element, _) | llvm::Type::Vector(element, _) => self.widest_alignment(*element),
            llvm::Type::Struct { fields, .. } => {
                fields.iter().map(|field| self.widest_alignment(*field)).max().unwrap_or(4)
            }
            _ => alignment(ty).max(4),
        }
    }

    fn global(&mut self, id: GlobalId) -> llvm::Value {
        let global = &self.module.globals[id];
        let is_shared = global.space == Space::GroupShared;
        if is_shared {
            self.require_group_shared(id);
        }
        if let Some(known) = self.shared.globals[id] {
            return known;
        }
        let space = if is_shared { AddressSpace::GroupShared } else { AddressSpace::Default };
        let content = self.symbols.memory_type(global.ty, self.symbols.form_in(space), false);
        let initializer = match global.initializer {
            _ if is_shared => self.llvm().undefined(content),
            Value::NONE => self.llvm().zero(content),
            constant => self.initializer(constant, content),
        };
        let name = &self.program.names[global.declaration.name];
        let global = llvm::Global {
            name: self.symbols.unique_name(if name.is_empty() { "table" } else { name }.to_owned()),
            content,
            space,
            linkage: if is_shared { Linkage::External } else { Linkage::Internal },
            is_constant: global.space == Space::Constant,
            initializer: Some(initializer),
            alignment: self.widest_alignment(content).into(),
        };
        let value = self.llvm().add_global(global);
        *self.shared.globals[id].insert(value)
    }

    fn initializer(&mut self, constant: Value, ty: TypeId) -> llvm::Value {
        let constants = &self.module.constants;
        match constants.kind(constant) {
            ConstantKind::Scalar(scalar) => self.llvm().scalar(ty, register_bits(scalar)),
            ConstantKind::Composite(members) => match self.symbols.llvm.types[ty] {
                llvm::Type::Array(element, _) if members.iter().all(|member| constants.ty(*member).is_scalar()) => self
                    .llvm()
                    .data(element, members.iter().map(|member| constants.as_scalar(*member).map_or(0, register_bits))),
                _ if constants.ty(constant).is_matrix() => {
                    self.refuse(Error::NotInDxil("this matrix's initialiser".into()), ty)
                }
                _ => {
                    let part = |(index, member): (usize, &Value)| {
                        self.initializer(*member, self.symbols.llvm.types.part(ty, index))
                    };
                    let parts: Operands = members.iter().enumerate().map(part).collect();
                    self.llvm().aggregate(ty, &parts)
                }
            },
            _ => self.llvm().zero(ty),
        }
    }

    /// The pointer to one of a node's records.
    pub(super) fn node_record(&mut self, ty: Type, operands: &[Value]) -> Option<llvm::Value> {
        let TypeKind::Object(_) = self.module.types.kind(self.module.ty(self.body, operands[0])) else { return None };
        let pointer = self.symbols.pointer_type(ty, AddressSpace::NodeRecord);
        let arguments = [self.value(operands[0]), self.value(operands[1])];
        Some(self.call_operation(Opcode::GetNodeRecordPtr, pointer, &arguments))
    }

    /// One `getelementptr` from the root of a place.
    pub(super) fn address(&mut self, place: Value) -> llvm::Value {
        let path = self.body.path(place);
        let base = self.value(path.root);
        let llvm::Type::Pointer(_, space) = self.symbols.llvm.types[self.type_of(base)] else { return base };
        let form = self.symbols.form_in(space);
        let mut operands = Operands::from_slice(&[base, self.llvm().i32(0)]);
        let (mut ty, mut row_major) = (self.body[path.root].ty, false);
        let mut indices = path.indices.into_iter();
        while let Some(index) = indices.next() {
            let position = self.value(index);
            match self.module.types.kind(ty) {
                TypeKind::Struct(id) => {
                    let field = &self.module.types.structs[id].fields
                        [self.module.constants.as_u32(index).unwrap_or(0) as usize];
                    (ty, row_major) = (field.ty, field.declaration.is(Qualifiers::ROW_MAJOR));
                    operands.push(position);
                }
                TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
                    let Some(column) = indices.next() else {
                        return self
                            .refuse(Error::NotInDxil("a reference to a matrix's row".into()), self.type_of(base));
                    };
                    let column = self.value(column);
                    let (major, minor) = if row_major { (position, column) } else { (column, position) };
                    let start =
                        self.with_constant(BinaryOperator::Mul, major, matrix_vectors(rows, columns, row_major).1);
                    let lane = match self.llvm().as_scalar(minor) {
                        Some(minor) => self.add_constant(start, minor as u32),
                        None => self.binary(BinaryOperator::Add, start, minor),
                    };
                    self.push_matrix_lane(&mut operands, form, lane, columns);
                    ty = Type::scalar(scalar);
                }
                _ => {
                    ty = self.module.types.member(ty, 0);
                    operands.push(position);
                }
            }
        }
        let pointee = self.symbols.memory_type(ty, form, false);
        self.element_pointer(&operands, pointee)
    }

    /// Adds the indices of a matrix's scalar, by its position in memory.
    pub(super) fn push_matrix_lane(&mut self, indices: &mut Operands, form: Form, lane: llvm::Value, columns: u32) {
        if form == Form::Arrays {
            return indices.push(lane);
        }
        indices.push(self.llvm().i32(0));
        indices.push(self.with_constant(BinaryOperator::UDiv, lane, columns));
        indices.push(self.with_constant(BinaryOperator::URem, lane, columns));
    }

    pub(super) fn element_pointer(&mut self, operands: &[llvm::Value], pointee: TypeId) -> llvm::Value {
        let space = self.symbols.llvm.types.pointee(self.type_of(operands[0])).1;
        let ty = self.llvm().types.pointer(pointee, space);
        if operands.iter().all(|operand| operand.is_constant()) {
            return self.llvm().constant(ty, Constant::ElementPointer(operands.into()));
        }
        // Out of range, shared memory reads as zero only through a plain pointer.
        self.push(InstructionKind::ElementPointer { in_bounds: space != AddressSpace::GroupShared }, ty, operands)
    }

    pub(super) fn load(&mut self, place: Value) -> llvm::Value {
        let pointer = self.value(place);
        self.load_through(pointer, self.body[place].ty)
    }

    pub(super) fn load_through(&mut self, pointer: llvm::Value, ty: Type) -> llvm::Value {
        let stored = self.symbols.memory_type(ty, Form::Vectors, false);
        let value = self.push(InstructionKind::Load { alignment: alignment(stored) }, stored, &[pointer]);
        if ty == Type::BOOL { self.convert(value, Scalar::U32, Scalar::Bool) } else { value }
    }

    pub(super) fn store(&mut self, place: Value, value: Value) {
        let (pointer, value) = (self.value(place), self.value(value));
        self.store_through(pointer, value);
    }

    pub(super) fn store_through(&mut self, pointer: llvm::Value, mut value: llvm::Value) {
        if self.type_of(value) == TypeId::I1 {
            value = match self.llvm().as_scalar(value) {
                Some(truth) => self.llvm().i32(truth as u32),
                None => self.cast(CastOperator::ZExt, value, TypeId::I32),
            };
        }
        self.push(
            InstructionKind::Store { alignment: alignment(self.type_of(value)) },
            TypeId::VOID,
            &[pointer, value],
        );
    }

    pub(super) fn atomic(&mut self, atomic: Atomic, operands: &[Value]) -> llvm::Value {
        let scalar = self.body[operands[0]].ty.element();
        let (ty, word) = (scalar_type(scalar), scalar_type(scalar.unsigned()));
        let pointer = self.value(operands[0]);
        let llvm::Type::Pointer(_, space @ (AddressSpace::GroupShared | AddressSpace::NodeRecord)) =
            self.symbols.llvm.types[self.type_of(pointer)]
        else {
            return self.refuse(Error::AtomicTarget, ty);
        };
        if word == TypeId::I64 {
            self.require_model("a 64-bit atomic operation", 6);
        }
        let word_pointer = self.llvm().types.pointer(word, space);
        let mut arguments = Operands::from_slice(&[self.cast(CastOperator::BitCast, pointer, word_pointer)]);
        for operand in &operands[1..] {
            let value = self.value(*operand);
            arguments.push(self.cast(CastOperator::BitCast, value, word));
        }
        let operator = match (atomic, scalar.is_signed()) {
            (Atomic::Add, _) => AtomicOperator::Add,
            (Atomic::And, _) => AtomicOperator::And,
            (Atomic::Or, _) => AtomicOperator::Or,
            (Atomic::Xor, _) => AtomicOperator::Xor,
            (Atomic::Min, true) => AtomicOperator::Min,
            (Atomic::Min, false) => AtomicOperator::UMin,
            (Atomic::Max, true) => AtomicOperator::Max,
            (Atomic::Max, false) => AtomicOperator::UMax,
            (Atomic::Exchange, _) => AtomicOperator::Xchg,
            (Atomic::CompareExchange, _) => {
                let pair = self.llvm().types.structure("", &[word, TypeId::I1]);
                let outcome = self.push(InstructionKind::CompareExchange, pair, &arguments);
                let original = self.push(InstructionKind::ExtractValue(0), word, &[outcome]);
                return self.cast(CastOperator::BitCast, original, ty);
            }
        };
        let original = self.push(InstructionKind::Atomic(operator), word, &arguments);
        self.cast(CastOperator::BitCast, original, ty)
    }
}
