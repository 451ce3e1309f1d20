//! Which intrinsics DXIL has, and those whose form differs from HLSL's.

use hlslc_ir::{Builder, Value, Values};
use hlslc_lang::{Operation, Scalar, Type};

use super::{call, fail};
use crate::messages::Error;
use crate::opcode::Opcode;

/// The DXIL operation that takes the same operands as an operation of the IR, whose first is of `scalar`.
pub(crate) fn direct_opcode(operation: Operation, scalar: Scalar) -> Option<Opcode> {
    use Operation::*;
    let by_type = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    Some(match operation {
        Abs => Opcode::FAbs,
        Saturate => Opcode::Saturate,
        Max => by_type(Opcode::FMax, Opcode::IMax, Opcode::UMax),
        Min => by_type(Opcode::FMin, Opcode::IMin, Opcode::UMin),
        Mad => by_type(Opcode::FMad, Opcode::IMad, Opcode::UMad),
        Fma => Opcode::Fma,
        ReverseBits => Opcode::Bfrev,
        CountBits => Opcode::Countbits,
        FirstBitLow => Opcode::FirstbitLo,
        F16ToF32 => Opcode::LegacyF16ToF32,
        F32ToF16 => Opcode::LegacyF32ToF16,
        MakeDouble => Opcode::MakeDouble,
        WaveLaneCount => Opcode::WaveGetLaneCount,
        RenderTargetSampleCount => Opcode::RenderTargetGetSampleCount,
        RenderTargetSamplePosition => Opcode::RenderTargetGetSamplePosition,
        SamplePosition => Opcode::Texture2DMSGetSamplePosition,
        SetMeshOutputCounts => Opcode::SetMeshOutputCounts,
        DispatchMesh => Opcode::DispatchMesh,
        _ => return single_precision_opcode(operation),
    })
}

/// The operations that have no overload for `double`.
fn single_precision_opcode(operation: Operation) -> Option<Opcode> {
    use Operation::*;
    Some(match operation {
        IsNan => Opcode::IsNaN,
        IsInf => Opcode::IsInf,
        IsFinite => Opcode::IsFinite,
        IsNormal => Opcode::IsNormal,
        Cos => Opcode::Cos,
        Sin => Opcode::Sin,
        Tan => Opcode::Tan,
        Acos => Opcode::Acos,
        Asin => Opcode::Asin,
        Atan => Opcode::Atan,
        Cosh => Opcode::Hcos,
        Sinh => Opcode::Hsin,
        Tanh => Opcode::Htan,
        Exp2 => Opcode::Exp,
        Log2 => Opcode::Log,
        Frac => Opcode::Frc,
        Sqrt => Opcode::Sqrt,
        Rsqrt => Opcode::Rsqrt,
        Round => Opcode::Round_ne,
        Floor => Opcode::Round_ni,
        Ceil => Opcode::Round_pi,
        Trunc => Opcode::Round_z,
        Ddx | DdxCoarse => Opcode::DerivCoarseX,
        Ddy | DdyCoarse => Opcode::DerivCoarseY,
        DdxFine => Opcode::DerivFineX,
        DdyFine => Opcode::DerivFineY,
        _ => return None,
    })
}

pub(super) fn keeps(operation: Operation, operands: &[Type]) -> bool {
    use Operation::*;
    let first = operands.first().copied().filter(|ty| ty.is_numeric()).unwrap_or(Type::F32);
    match operation {
        Dot => first.element().is_float() && first.element() != Scalar::F64 && (2..=4).contains(&first.lanes()),
        FirstBitHigh
        | DoubleLow
        | DoubleHigh
        | Msad4
        | Dot2Add
        | Dot4AddI8
        | Dot4AddU8
        | Pack
        | PackClampSigned
        | PackClampUnsigned
        | Unpack
        | QuadAny
        | QuadAll
        | CheckAccessFullyMapped => true,
        _ => direct_opcode(operation, first.element()).is_some(),
    }
}

/// The modes of `Pack4x8`.
#[derive(Clone, Copy)]
enum PackMode {
    Truncate,
    ClampUnsigned,
    ClampSigned,
}

pub(super) fn lower(b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
    use Operation::*;
    let &first = operands.first().filter(|first| b.ty(**first).is_numeric())?;
    let scalar = b.ty(first).element();
    Some(match operation {
        Abs if scalar.is_signed() => {
            let negated = b.unary(Negate, first);
            b.binary(Max, first, negated)
        }
        Abs if !scalar.is_float() => first,
        Remainder if scalar == Scalar::F64 => fail(b, Error::DoubleRemainder, ty),
        Dot => {
            let opcode = [Opcode::Dot2, Opcode::Dot3, Opcode::Dot4][b.ty(first).lanes() as usize - 2];
            let lanes = all_lanes(b, operands);
            call(b, opcode, ty, &lanes)
        }
        CheckAccessFullyMapped => b.convert(first, Scalar::Bool),
        FirstBitHigh => first_bit_high(b, first, ty),
        DoubleLow | DoubleHigh => {
            let words = call(b, Opcode::SplitDouble, Type::vector(Scalar::U32, 2), operands);
            b.extract(words, (operation == DoubleHigh).into())
        }
        Msad4 => masked_differences(b, ty, operands),
        Dot2Add | Dot4AddI8 | Dot4AddU8 => {
            let opcode = match operation {
                Dot2Add => Opcode::Dot2AddHalf,
                Dot4AddI8 => Opcode::Dot4AddI8Packed,
                _ => Opcode::Dot4AddU8Packed,
            };
            let lanes = all_lanes(b, &[operands[2], first, operands[1]]);
            call(b, opcode, ty, &lanes)
        }
        Pack | PackClampSigned | PackClampUnsigned => {
            let mode = b.u32(match operation {
                PackClampSigned => PackMode::ClampSigned,
                PackClampUnsigned => PackMode::ClampUnsigned,
                _ => PackMode::Truncate,
            } as u32);
            let lanes = all_lanes(b, &[mode, first]);
            call(b, Opcode::Pack4x8, ty, &lanes)
        }
        Unpack => {
            let is_signed = b.u32(ty.element().is_signed().into());
            call(b, Opcode::Unpack4x8, ty, &[is_signed, first])
        }
        _ if scalar == Scalar::F64 && single_precision_opcode(operation).is_some() => {
            let narrow = b.convert(first, Scalar::F32);
            let result = b.apply(operation, if ty == Type::BOOL { ty } else { Type::F32 }, &[narrow]);
            b.convert(result, ty.element())
        }
        _ => return None,
    })
}

pub(super) fn all_lanes(b: &mut Builder, values: &[Value]) -> Values {
    let mut lanes = Values::new();
    for &value in values {
        if b.ty(value).is_numeric() { lanes.extend(b.lanes(value)) } else { lanes.push(value) }
    }
    lanes
}

/// DXIL counts from the highest bit, and both give -1 if they find none.
fn first_bit_high(b: &mut Builder, value: Value, ty: Type) -> Value {
    let scalar = b.ty(value).element();
    let opcode = if scalar.is_signed() { Opcode::FirstbitSHi } else { Opcode::FirstbitHi };
    let from_top = call(b, opcode, ty, &[value]);
    let top = b.int(ty, if scalar.is_min_precision() { 15 } else { i64::from(scalar.bits()) - 1 });
    let (from_bottom, none) = (b.subtract(top, from_top), b.int(ty, -1));
    let is_none = b.binary(Operation::Equal, from_top, none);
    b.select(is_none, none, from_bottom)
}

/// `msad4`: the reference against each window of four bytes in the source.
fn masked_differences(b: &mut Builder, ty: Type, operands: &[Value]) -> Value {
    let (low, high) = (b.lane(operands[1], 0), b.lane(operands[1], 1));
    b.map_lanes(ty, |b, lane| {
        let mut window = low;
        if lane > 0 {
            let kept = b.binary_with(Operation::ShiftRight, low, (8 * lane).into());
            let entered = b.binary_with(Operation::ShiftLeft, high, (32 - 8 * lane).into());
            window = b.or(kept, entered);
        }
        let sum = b.lane(operands[2], lane);
        call(b, Opcode::Msad, Type::U32, &[operands[0], window, sum])
    })
}
