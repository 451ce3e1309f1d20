//! Calls of `dx.op` functions.

use hlslc_ir::Value;
use hlslc_lang::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Emitter, Operands};
use crate::llvm::{self, InstructionKind, TypeId};
use crate::opcode::{Class, Opcode};
use crate::symbols::scalar_type;

/// The position of the mask among the operands of `RawBufferLoad`.
const RAW_LOAD_MASK: usize = 3;

/// What tells the overload of a class.
#[derive(Clone, Copy)]
enum OverloadSource {
    Nothing,
    Result,
    Operand(usize),
}

/// The `dx.op` functions of a module, declared as they are first called.
#[derive(Default)]
pub(super) struct Declarations {
    sources: FxHashMap<Class, OverloadSource>,
    functions: FxHashMap<(Class, TypeId), llvm::Value>,
}

impl Declarations {
    fn source(&mut self, class: Class) -> OverloadSource {
        *self.sources.entry(class).or_insert_with(|| match class.overloaded_parameter() {
            Some(position) => OverloadSource::Operand(position),
            None if class.has_overloaded_result() => OverloadSource::Result,
            None => OverloadSource::Nothing,
        })
    }

    fn function(&mut self, class: Class, overload: TypeId, module: &mut llvm::Module) -> llvm::Value {
        *self.functions.entry((class, overload)).or_insert_with(|| class.declare(overload, module))
    }
}

impl Emitter<'_, '_> {
    /// Calls an operation with operands of the IR.
    pub(super) fn dxil_operation(&mut self, value: Value, opcode: Opcode, ty: Type, operands: &[Value]) -> llvm::Value {
        let overload = match self.shared.operations.source(opcode.class()) {
            OverloadSource::Nothing => TypeId::VOID,
            OverloadSource::Result => scalar_type(ty.element()),
            OverloadSource::Operand(position) => {
                let operand = self.value(operands[position]);
                self.type_of(operand)
            }
        };
        let function = self.shared.operations.function(opcode.class(), overload, &mut self.symbols.llvm);
        let signature = self.symbols.llvm.functions[function.index()].ty;
        let mut arguments = SmallVec::<[llvm::Value; 20]>::new();
        for (position, operand) in operands.iter().enumerate() {
            let parameter = self.symbols.llvm.types.parameters(signature)[position + 1];
            arguments.push(self.argument(*operand, parameter));
        }
        if opcode == Opcode::RawBufferLoad {
            let used = self.uses[value.index()] & 0xf | 1;
            arguments[RAW_LOAD_MASK] = self.llvm().scalar(TypeId::I8, (2 << used.ilog2()) - 1);
        }
        if opcode == Opcode::Discard {
            self.note_discard();
        }
        self.require_for_operands(opcode, overload, operands);
        let call = self.call_operation(opcode, overload, &arguments);
        // The validator refuses the mark on minimum precision, which promises no exact result anyway.
        let is_min_precision = overload == TypeId::F16 && !self.program.options.native_16bit;
        if self.is_precise && overload.is_float() && !is_min_precision && ty != Type::VOID {
            self.mark_precise(call);
        }
        call
    }

    fn argument(&mut self, operand: Value, parameter: TypeId) -> llvm::Value {
        if operand.is_none() {
            return self.llvm().undefined(parameter);
        }
        if operand.is_constant() && self.module.constants.ty(operand).is_vector() {
            let fields: Operands = self.all_lanes(operand);
            return self.llvm().aggregate(parameter, &fields);
        }
        let value = self.value(operand);
        if self.type_of(value) == parameter || parameter.is_float() {
            return value;
        }
        match self.llvm().as_scalar(value) {
            Some(bits) => self.llvm().scalar(parameter, bits),
            None if parameter == TypeId::I8 => self.cast(llvm::CastOperator::Trunc, value, parameter),
            None => self.convert(value, self.module.ty(self.body, operand).element(), hlslc_lang::Scalar::U32),
        }
    }

    /// Calls an operation with arguments of exactly its parameters' types.
    pub(super) fn call_operation(
        &mut self,
        opcode: Opcode,
        overload: TypeId,
        arguments: &[llvm::Value],
    ) -> llvm::Value {
        self.require_operation(opcode);
        let module = &mut self.symbols.llvm;
        let function = self.shared.operations.function(opcode.class(), overload, module);
        let result = module.types.result(module.functions[function.index()].ty);
        let mut operands = SmallVec::<[llvm::Value; 24]>::from_slice(&[function, module.i32(opcode as u32)]);
        operands.extend_from_slice(arguments);
        self.flow.note_operation(opcode);
        self.push(InstructionKind::Call, result, &operands)
    }
}
