//! Operators, conversions and the mathematical intrinsics.

use hlslc_ir::Value;
use hlslc_lang::{Operation, Scalar, Type};
use spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op, PackedVectorFormat};

use super::Emitter;
use super::types::native;
use crate::messages::Message;
use crate::words::{Id, Words};

/// The instruction for an operator on operands of `scalar`.
fn operator(operation: Operation, scalar: Scalar) -> Option<Op> {
    use Operation::*;
    let is_bool = scalar == Scalar::Bool;
    let pick = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    Some(match operation {
        Not if is_bool => Op::LogicalNot,
        And if is_bool => Op::LogicalAnd,
        Or if is_bool => Op::LogicalOr,
        Xor | NotEqual if is_bool => Op::LogicalNotEqual,
        Equal if is_bool => Op::LogicalEqual,
        Not => Op::Not,
        And => Op::BitwiseAnd,
        Or => Op::BitwiseOr,
        Xor => Op::BitwiseXor,
        ShiftLeft => Op::ShiftLeftLogical,
        ShiftRight if scalar.is_signed() => Op::ShiftRightArithmetic,
        ShiftRight => Op::ShiftRightLogical,
        Negate => pick(Op::FNegate, Op::SNegate, Op::SNegate),
        Add => pick(Op::FAdd, Op::IAdd, Op::IAdd),
        Subtract => pick(Op::FSub, Op::ISub, Op::ISub),
        Multiply => pick(Op::FMul, Op::IMul, Op::IMul),
        Divide => pick(Op::FDiv, Op::SDiv, Op::UDiv),
        Remainder | Fmod => pick(Op::FRem, Op::SRem, Op::UMod),
        Equal => pick(Op::FOrdEqual, Op::IEqual, Op::IEqual),
        NotEqual => pick(Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual),
        Less => pick(Op::FOrdLessThan, Op::SLessThan, Op::ULessThan),
        LessEqual => pick(Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual),
        Greater => pick(Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan),
        GreaterEqual => pick(Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual),
        IsNan => Op::IsNan,
        IsInf => Op::IsInf,
        CountBits => Op::BitCount,
        ReverseBits => Op::BitReverse,
        All => Op::All,
        Any => Op::Any,
        Dot => Op::Dot,
        Transpose => Op::Transpose,
        _ => return None,
    })
}

/// The instruction of `GLSL.std.450` for an intrinsic on operands of `scalar`.
fn extended(operation: Operation, scalar: Scalar) -> Option<Glsl> {
    use Operation::*;
    let pick = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    Some(match operation {
        Abs => pick(Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        // The N forms give the operand that is not NaN, as Direct3D does.
        Min => pick(Glsl::NMin, Glsl::SMin, Glsl::UMin),
        Max => pick(Glsl::NMax, Glsl::SMax, Glsl::UMax),
        Clamp | Saturate => pick(Glsl::NClamp, Glsl::SClamp, Glsl::UClamp),
        FirstBitHigh => pick(Glsl::FindUMsb, Glsl::FindSMsb, Glsl::FindUMsb),
        FirstBitLow => Glsl::FindILsb,
        Ceil => Glsl::Ceil,
        Floor => Glsl::Floor,
        Frac => Glsl::Fract,
        Round => Glsl::RoundEven,
        Trunc => Glsl::Trunc,
        Fma | Mad => Glsl::Fma,
        Lerp => Glsl::FMix,
        Step => Glsl::Step,
        SmoothStep => Glsl::SmoothStep,
        Sqrt => Glsl::Sqrt,
        Rsqrt => Glsl::InverseSqrt,
        Cross => Glsl::Cross,
        Determinant => Glsl::Determinant,
        Distance => Glsl::Distance,
        FaceForward => Glsl::FaceForward,
        Length => Glsl::Length,
        Normalize => Glsl::Normalize,
        Reflect => Glsl::Reflect,
        Refract => Glsl::Refract,
        // The rest exist only up to 32 bits.
        _ if scalar == Scalar::F64 => return None,
        Acos => Glsl::Acos,
        Asin => Glsl::Asin,
        Atan => Glsl::Atan,
        Atan2 => Glsl::Atan2,
        Cos => Glsl::Cos,
        Cosh => Glsl::Cosh,
        Sin => Glsl::Sin,
        Sinh => Glsl::Sinh,
        Tan => Glsl::Tan,
        Tanh => Glsl::Tanh,
        Degrees => Glsl::Degrees,
        Radians => Glsl::Radians,
        Exp => Glsl::Exp,
        Exp2 => Glsl::Exp2,
        Log => Glsl::Log,
        Log2 => Glsl::Log2,
        Pow => Glsl::Pow,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub(super) fn arithmetic(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        let from = self.type_of(*operands.first()?);
        if operation == Operation::PointerCast {
            return Some(self.pointer_cast(operands[0], ty));
        }
        let scalar = from.is_numeric().then(|| from.element())?;
        let id = match operation {
            Operation::Convert => {
                let value = self.id(operands[0]);
                return Some(self.convert(value, from, ty.element()));
            }
            Operation::Bitcast => {
                let value = self.id(operands[0]);
                return Some(self.bitcast(value, from, ty));
            }
            Operation::Abs if scalar.is_unsigned() => return Some(self.id(operands[0])),
            Operation::Select => return Some(self.select(ty, operands)),
            Operation::Multiply if scalar.is_float() && ty.lanes() > 1 => {
                self.multiply_floats(ty, operands[0], operands[1])
            }
            Operation::Dot4AddI8 | Operation::Dot4AddU8 => {
                self.require(Capability::DotProduct);
                self.require(Capability::DotProductInput4x8BitPacked);
                let ids = self.ids(operands);
                let op = if operation == Operation::Dot4AddI8 { Op::SDot } else { Op::UDot };
                let product = self.emit(op, ty, &[ids[0], ids[1], PackedVectorFormat::PackedVectorFormat4x8Bit as u32]);
                self.emit(Op::IAdd, ty, &[ids[2], product])
            }
            Operation::MatrixMultiply => {
                let op = match (from.is_matrix(), self.type_of(operands[1]).is_matrix()) {
                    (true, true) => Op::MatrixTimesMatrix,
                    (true, false) => Op::VectorTimesMatrix,
                    (false, _) => Op::MatrixTimesVector,
                };
                // SPIR-V's matrices are the transposes of HLSL's, so the operands change places.
                let operands = self.ids(&[operands[1], operands[0]]);
                self.emit(op, ty, &operands)
            }
            _ => self.tabled(operation, scalar, ty, operands)?,
        };
        if self.is_precise && ty.element().is_float() {
            self.out.decorate(id, Decoration::NoContraction, &[]);
        }
        Some(id)
    }

    fn tabled(&mut self, operation: Operation, scalar: Scalar, ty: Type, operands: &[Value]) -> Option<Id> {
        if let Some(op) = operator(operation, scalar) {
            let ids = self.ids(operands);
            // The bit instructions want the same type on both sides, or at least the same width.
            let own = if op == Op::BitReverse { self.type_of(operands[0]) } else { ty };
            let id = self.emit(op, own, &ids);
            return Some(self.bitcast(id, own, ty));
        }
        let instruction = extended(operation, scalar)?;
        let mut ids = self.ids(operands);
        if operation == Operation::Saturate {
            ids.extend([0, 1].map(|bound| self.splat_constant(ty, bound)));
        }
        Some(self.emit_glsl(instruction, ty, &ids))
    }

    fn multiply_floats(&mut self, ty: Type, left: Value, right: Value) -> Id {
        let (op, operands) = match (self.splat_source(left), self.splat_source(right)) {
            (_, Some(scalar)) => (Op::VectorTimesScalar, [left, scalar]),
            (Some(scalar), _) => (Op::VectorTimesScalar, [right, scalar]),
            _ => (Op::FMul, [left, right]),
        };
        let operands = self.ids(&operands);
        self.emit(op, ty, &operands)
    }

    /// Before SPIR-V 1.4, the condition needs as many lanes as the result.
    fn select(&mut self, ty: Type, operands: &[Value]) -> Id {
        self.check_can_be_chosen(ty);
        let takes_scalar = self.minor_version() >= 4;
        let condition = self.splat_source(operands[0]).filter(|_| takes_scalar).unwrap_or(operands[0]);
        let mut ids = self.ids(&[condition, operands[1], operands[2]]);
        if !takes_scalar && ty.is_numeric() && self.type_of(condition).lanes() < ty.lanes() {
            let lanes = Words::from_elem(ids[0], ty.lanes() as usize);
            ids[0] = self.emit(Op::CompositeConstruct, ty.with_element(Scalar::Bool), &lanes);
        }
        self.emit(Op::Select, ty, &ids)
    }

    pub(super) fn bitcast(&mut self, value: Id, from: Type, to: Type) -> Id {
        if native(from.element()) == native(to.element()) { value } else { self.emit(Op::Bitcast, to, &[value]) }
    }

    /// The id of a scalar or vector, converted to another element.
    pub(super) fn id_as(&mut self, value: Value, scalar: Scalar) -> Id {
        if let Some(constant) = self.module.constants.as_scalar(value) {
            return self.scalar_id(constant.convert(scalar));
        }
        let id = self.id(value);
        self.convert(id, self.type_of(value), scalar)
    }

    /// The id of a 32-bit integer of either sign, or of a vector of them.
    pub(super) fn integer_id(&mut self, value: Value) -> Id {
        let is_signed = self.type_of(value).element().is_signed();
        self.id_as(value, if is_signed { Scalar::I32 } else { Scalar::U32 })
    }

    pub(super) fn convert(&mut self, value: Id, ty: Type, target: Scalar) -> Id {
        let (from, to, result) = (native(ty.element()), native(target), ty.with_element(target));
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            _ if from == Scalar::Bool => {
                let [one, zero] = [1, 0].map(|number| self.splat_constant(result, number));
                return self.emit(Op::Select, result, &[value, one, zero]);
            }
            _ if to == Scalar::Bool => {
                let zero = self.splat_constant(ty, 0);
                return self.emit(
                    if from.is_float() { Op::FUnordNotEqual } else { Op::INotEqual },
                    result,
                    &[value, zero],
                );
            }
            (true, true) => Op::FConvert,
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            _ if from.bits() == to.bits() => Op::Bitcast,
            _ if from.is_signed() || to.bits() < from.bits() => Op::SConvert,
            _ => {
                let unsigned = ty.with_element(to.unsigned());
                let wide = self.emit(Op::UConvert, unsigned, &[value]);
                return self.bitcast(wide, unsigned, result);
            }
        };
        self.emit(op, result, &[value])
    }

    fn pointer_cast(&mut self, value: Value, ty: Type) -> Id {
        let (from, id) = (self.type_of(value), self.id(value));
        match (from.is_numeric(), ty.is_numeric()) {
            (true, false) => self.emit(Op::ConvertUToPtr, ty, &[id]),
            (false, true) => self.emit(Op::ConvertPtrToU, ty, &[id]),
            (false, false) if self.type_id(from) == self.type_id(ty) => id,
            (false, false) => self.emit(Op::Bitcast, ty, &[id]),
            (true, true) => self.error(Message::NoVulkanOperation(Operation::PointerCast)),
        }
    }
}
