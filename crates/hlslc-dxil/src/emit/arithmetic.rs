//! Operators and conversions that are LLVM instructions.

use hlslc_ir::Value;
use hlslc_lang::{Constant, Operation, Scalar, Type};

use super::{Emitter, register_bits};
use crate::llvm::{self, Attachment, BinaryOperator, CastOperator, InstructionKind, Predicate, TypeId};
use crate::lower::direct_opcode;
use crate::messages::Error;
use crate::symbols::scalar_type;

/// The field of a `ResRet` struct after the four values.
const STATUS_FIELD: u8 = 4;

fn register_width(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        _ if scalar.is_min_precision() => 16,
        _ => scalar.bits(),
    }
}

fn binary_operator(operation: Operation, scalar: Scalar) -> Option<BinaryOperator> {
    use BinaryOperator::*;
    let by_sign = |signed, unsigned| if scalar.is_signed() || scalar.is_float() { signed } else { unsigned };
    Some(match operation {
        Operation::Add => Add,
        Operation::Subtract => Sub,
        Operation::Multiply => Mul,
        Operation::Divide => by_sign(SDiv, UDiv),
        Operation::Remainder => by_sign(SRem, URem),
        Operation::And => And,
        Operation::Or => Or,
        Operation::Xor => Xor,
        Operation::ShiftLeft => Shl,
        Operation::ShiftRight => by_sign(AShr, LShr),
        _ => return None,
    })
}

fn predicate(operation: Operation, scalar: Scalar) -> Option<Predicate> {
    use Predicate::*;
    let [float, signed, unsigned] = match operation {
        Operation::Equal => [Oeq, Eq, Eq],
        Operation::NotEqual => [Une, Ne, Ne],
        Operation::Less => [Olt, Slt, Ult],
        Operation::LessEqual => [Ole, Sle, Ule],
        Operation::Greater => [Ogt, Sgt, Ugt],
        Operation::GreaterEqual => [Oge, Sge, Uge],
        _ => return None,
    };
    Some(match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn operation(
        &mut self,
        value: Value,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Option<llvm::Value> {
        let first = operands.first().map_or(Type::VOID, |first| self.module.ty(self.body, *first));
        let scalar = if first.is_numeric() { first.element() } else { Scalar::U32 };
        if let Some(operator) = binary_operator(operation, scalar) {
            let (left, right) = (self.value(operands[0]), self.value(operands[1]));
            return Some(self.binary(operator, left, right));
        }
        if let Some(predicate) = predicate(operation, scalar) {
            let (left, right) = (self.value(operands[0]), self.value(operands[1]));
            return Some(self.compare(predicate, left, right));
        }
        Some(match operation {
            Operation::Negate => {
                let zero = if scalar.is_float() { register_bits(Constant::from_float(scalar, -0.0)) } else { 0 };
                let (zero, operand) = (self.llvm().scalar(scalar_type(scalar), zero), self.value(operands[0]));
                self.binary(BinaryOperator::Sub, zero, operand)
            }
            Operation::Not => {
                let (operand, ones) = (self.value(operands[0]), self.llvm().scalar(scalar_type(scalar), u64::MAX));
                self.binary(BinaryOperator::Xor, operand, ones)
            }
            Operation::Select => {
                let operands = [0, 1, 2].map(|index| self.value(operands[index]));
                self.push(InstructionKind::Select, self.type_of(operands[1]), &operands)
            }
            Operation::Convert => {
                let operand = self.value(operands[0]);
                self.convert(operand, scalar, ty.element())
            }
            Operation::Bitcast => {
                let operand = self.value(operands[0]);
                self.bitcast(operand, scalar, ty.element())
            }
            Operation::Status => {
                let access = self.value(operands[0]);
                self.push(InstructionKind::ExtractValue(STATUS_FIELD), TypeId::I32, &[access])
            }
            Operation::IsHelperLane => self.is_helper_lane(),
            Operation::Atomic(atomic) => self.atomic(atomic, operands),
            _ => match direct_opcode(operation, scalar) {
                Some(opcode) => self.dxil_operation(value, opcode, ty, operands),
                None => {
                    self.refuse(Error::NotInDxil(format!("the operation {operation:?}")), TypeId::I32);
                    return None;
                }
            },
        })
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, left: llvm::Value, right: llvm::Value) -> llvm::Value {
        use BinaryOperator::*;
        let ty = self.type_of(left);
        // The validator refuses a constant zero here. Direct3D defines the result as all ones.
        if matches!(operator, UDiv | SDiv | URem | SRem) && !ty.is_float() && self.llvm().as_scalar(right) == Some(0) {
            return self.llvm().scalar(ty, u64::MAX);
        }
        self.push(InstructionKind::Binary { operator, fast: ty.is_float() && !self.is_precise }, ty, &[left, right])
    }

    pub(super) fn compare(&mut self, predicate: Predicate, left: llvm::Value, right: llvm::Value) -> llvm::Value {
        let fast = self.type_of(left).is_float() && !self.is_precise;
        self.push(InstructionKind::Compare { predicate, fast }, TypeId::I1, &[left, right])
    }

    pub(super) fn cast(&mut self, operator: CastOperator, value: llvm::Value, ty: TypeId) -> llvm::Value {
        if self.type_of(value) == ty { value } else { self.push(InstructionKind::Cast(operator), ty, &[value]) }
    }

    pub(super) fn convert(&mut self, value: llvm::Value, from: Scalar, to: Scalar) -> llvm::Value {
        use CastOperator::*;
        if to == Scalar::Bool && from != to {
            let zero = self.llvm().zero(scalar_type(from));
            return self.compare(if from.is_float() { Predicate::Une } else { Predicate::Ne }, value, zero);
        }
        let widens = register_width(to) > register_width(from);
        let operator = match (from.is_float(), to.is_float()) {
            (true, true) if widens => FpExt,
            (true, true) => FpTrunc,
            (true, false) if to.is_signed() => FpToSi,
            (true, false) => FpToUi,
            (false, true) if from.is_signed() => SiToFp,
            (false, true) => UiToFp,
            _ if !widens => Trunc,
            _ if from.is_signed() => SExt,
            _ => ZExt,
        };
        self.cast(operator, value, scalar_type(to))
    }

    /// The bits of a minimum-precision value are those of the 32-bit one.
    fn bitcast(&mut self, value: llvm::Value, from: Scalar, to: Scalar) -> llvm::Value {
        if scalar_type(from) == scalar_type(to) {
            return value;
        }
        let full = |scalar| match scalar {
            Scalar::MinFloat => Scalar::F32,
            Scalar::MinInt => Scalar::I32,
            Scalar::MinUint | Scalar::Bool => Scalar::U32,
            _ => scalar,
        };
        let wide = self.convert(value, from, full(from));
        let bits = self.cast(CastOperator::BitCast, wide, scalar_type(full(to)));
        self.convert(bits, full(to), to)
    }

    pub(super) fn mark_precise(&mut self, call: llvm::Value) {
        let node = self.llvm().md_i32_node(&[1]);
        self.code.attach(call, Attachment::Precise, node);
    }
}
