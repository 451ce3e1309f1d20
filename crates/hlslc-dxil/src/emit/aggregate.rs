//! Vectors and matrices, which are whole values only where they pass between functions.

use hlslc_ir::{ConstantKind, FunctionId, Op, Value};
use hlslc_lang::{Shape, Type};

use super::{Emitter, Operands};
use crate::llvm::{self, AddressSpace, InstructionKind, TypeId};
use crate::messages::Error;
use crate::symbols::{Form, scalar_type};

impl Emitter<'_, '_> {
    pub(super) fn extract(&mut self, value: Value, ty: Type, operands: &[Value]) -> Option<llvm::Value> {
        let (whole, index) = (operands[0], self.module.constants.as_u32(operands[1]));
        match (index, self.body.op(whole)) {
            (Some(index), Op::Target(_) | Op::Do(_)) => {
                let whole = self.value(whole);
                Some(self.push(InstructionKind::ExtractValue(index as u8), scalar_type(ty.element()), &[whole]))
            }
            (Some(index), _) => {
                let (lanes, width) = (self.all_lanes(whole), ty.lanes() as usize);
                let member = lanes.get(index as usize * width..)?.get(..width)?;
                if !ty.is_scalar() {
                    self.lanes.insert(value, member.into());
                }
                ty.is_scalar().then(|| member[0])
            }
            (None, _) => {
                let (lanes, index) = (self.all_lanes(whole), self.value(operands[1]));
                Some((1..).zip(&lanes[1..]).fold(lanes[0], |chosen, (position, lane)| {
                    let position = self.llvm().i32(position);
                    let is_it = self.compare(llvm::Predicate::Eq, index, position);
                    self.push(InstructionKind::Select, scalar_type(ty.element()), &[is_it, *lane, chosen])
                }))
            }
        }
    }

    /// The scalars of a numeric value, row by row.
    pub(super) fn all_lanes(&mut self, value: Value) -> Operands {
        let (module, body) = (self.module, self.body);
        let ty = module.ty(body, value);
        if ty.is_scalar() {
            return Operands::from_slice(&[self.value(value)]);
        }
        let members = match body.op(value) {
            Op::Compose => body.operands(value),
            Op::Target(_) | Op::Do(_) if self.values[value.index()].is_some() => {
                let (whole, element) = (self.value(value), scalar_type(ty.element()));
                return (0..ty.lanes())
                    .map(|lane| self.push(InstructionKind::ExtractValue(lane as u8), element, &[whole]))
                    .collect();
            }
            _ if value.is_instruction() => match self.lanes.get(&value) {
                Some(lanes) => return lanes.clone(),
                None => {
                    let error = Error::NotInDxil(format!("a vector from {:?}", body.op(value)));
                    return Operands::from_elem(self.refuse(error, scalar_type(ty.element())), ty.lanes() as usize);
                }
            },
            _ => match module.constants.kind(value) {
                ConstantKind::Composite(members) => members,
                _ => return Operands::from_elem(self.llvm().zero(scalar_type(ty.element())), ty.lanes() as usize),
            },
        };
        members.iter().flat_map(|member| self.all_lanes(*member)).collect()
    }

    /// A matrix is a struct, which DXIL can build and take apart only in memory. This makes room for each type.
    pub(super) fn allocate_matrix_buffers(&mut self) {
        let (module, body) = (self.module, self.body);
        for (_, inst) in body.iter().filter(|(_, inst)| matches!(inst.op, Op::Parameter(_) | Op::Call(_) | Op::Return))
        {
            let passed = body.operands_of(inst).iter().filter(|operand| !body.op(**operand).is_place());
            for ty in passed.map(|operand| module.ty(body, *operand)).chain([inst.ty]).filter(|ty| ty.is_matrix()) {
                if !self.matrix_buffers.iter().any(|buffer| buffer.0 == ty) {
                    let matrix = self.symbols.value_type(ty);
                    let pointer = self.llvm().types.pointer(matrix, AddressSpace::Default);
                    let buffer = self.allocate(pointer);
                    self.matrix_buffers.push((ty, buffer));
                }
            }
        }
    }

    /// The buffer for a matrix, and the pointers to its scalars.
    fn matrix_buffer(&mut self, ty: Type) -> Option<(llvm::Value, Operands)> {
        let Shape::Matrix { columns, .. } = ty.shape() else { return None };
        let &(_, buffer) = self.matrix_buffers.iter().find(|buffer| buffer.0 == ty)?;
        let element = self.symbols.memory_type(Type::scalar(ty.element()), Form::Vectors, false);
        let pointer = |lane| {
            let (mut indices, lane) = (Operands::from_slice(&[buffer, self.llvm().i32(0)]), self.llvm().i32(lane));
            self.push_matrix_lane(&mut indices, Form::Vectors, lane, columns);
            self.element_pointer(&indices, element)
        };
        Some((buffer, (0..ty.lanes()).map(pointer).collect()))
    }

    /// Makes one LLVM value of a vector or a matrix.
    pub(super) fn pack(&mut self, value: Value) -> llvm::Value {
        let (ty, lanes) = (self.module.ty(self.body, value), self.all_lanes(value));
        if let Some((buffer, pointers)) = self.matrix_buffer(ty) {
            pointers.into_iter().zip(lanes).for_each(|(pointer, lane)| self.store_through(pointer, lane));
            return self.load_through(buffer, ty);
        }
        let ty = self.symbols.value_type(ty);
        (0..).zip(lanes).fold(self.llvm().undefined(ty), |vector, (index, lane)| {
            let index = self.llvm().i32(index);
            self.push(InstructionKind::InsertElement, ty, &[vector, lane, index])
        })
    }

    /// Takes apart what a parameter or a call gives, unless that is a scalar.
    pub(super) fn unpack(&mut self, value: Value, packed: llvm::Value) -> Option<llvm::Value> {
        let ty = self.body[value].ty;
        if !ty.is_numeric() || ty.is_scalar() {
            return Some(packed);
        }
        let lanes = if let Some((buffer, pointers)) = self.matrix_buffer(ty) {
            self.store_through(buffer, packed);
            pointers.into_iter().map(|pointer| self.load_through(pointer, Type::scalar(ty.element()))).collect()
        } else {
            let lane = |index| {
                let index = self.llvm().i32(index);
                self.push(InstructionKind::ExtractElement, scalar_type(ty.element()), &[packed, index])
            };
            (0..ty.lanes()).map(lane).collect()
        };
        self.lanes.insert(value, lanes);
        Some(packed)
    }

    /// A vector argument, also where it is the struct that an operation gave.
    pub(super) fn passed_value(&mut self, value: Value) -> llvm::Value {
        let is_struct = matches!(self.body.op(value), Op::Target(_) | Op::Do(_)) && self.body[value].ty.is_vector();
        if is_struct { self.pack(value) } else { self.value(value) }
    }

    pub(super) fn call_routine(
        &mut self,
        value: Value,
        function: FunctionId,
        operands: &[Value],
    ) -> Option<llvm::Value> {
        let position = self.program.routines.iter().position(|routine| routine.function == function)?;
        if !self.requirements.callees.contains(&position) {
            self.requirements.callees.push(position);
        }
        let callee = self.symbols.routines[position];
        let signature = self.symbols.llvm.functions[callee.index()].ty;
        let mut arguments = Operands::from_slice(&[callee]);
        for (index, operand) in operands.iter().enumerate() {
            let (argument, parameter) =
                (self.passed_value(*operand), self.symbols.llvm.types.parameters(signature)[index]);
            if self.type_of(argument) != parameter {
                self.refuse(
                    Error::NotInDxil("a reference to this memory in a call that is not inlined".into()),
                    TypeId::I32,
                );
            }
            arguments.push(argument);
        }
        let result = self.push(InstructionKind::Call, self.symbols.llvm.types.result(signature), &arguments);
        self.unpack(value, result)
    }
}
