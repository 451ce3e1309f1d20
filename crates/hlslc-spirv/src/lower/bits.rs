//! Operations on bits that Vulkan has only for 32-bit integers, or only for pairs.

use hlslc_ir::{Builder, Value};
use hlslc_lang::{Operation, Scalar, Type};
use spirv::GlslStd450Op;

use super::{glsl, reinterpret};

const FLOAT2: Type = Type::vector(Scalar::F32, 2);
const UINT2: Type = Type::vector(Scalar::U32, 2);

pub fn lower(builder: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
    use Operation::*;
    Some(match operation {
        F16ToF32 | F32ToF16 | MakeDouble | DoubleLow | DoubleHigh => builder.map_lanes(ty, |builder, lane| {
            let lanes: hlslc_ir::Values = operands.iter().map(|&operand| builder.lane(operand, lane)).collect();
            let result = on_pair(builder, operation, &lanes);
            builder.convert(result, ty.element())
        }),
        CountBits | ReverseBits | FirstBitLow | FirstBitHigh => match builder.ty(operands[0]).element().bits() {
            16 => on_half_word(builder, operation, ty, operands[0]),
            64 => on_double_word(builder, operation, ty, operands[0]),
            _ => return None,
        },
        _ => return None,
    })
}

fn on_pair(builder: &mut Builder, operation: Operation, operands: &[Value]) -> Value {
    match operation {
        Operation::F16ToF32 => {
            let word = builder.convert(operands[0], Scalar::U32);
            let pair = glsl(builder, GlslStd450Op::UnpackHalf2x16, FLOAT2, &[word]);
            builder.extract(pair, 0)
        }
        Operation::F32ToF16 => {
            let pair = [builder.convert(operands[0], Scalar::F32), builder.float(Type::F32, 0.0)];
            let pair = builder.compose(FLOAT2, &pair);
            glsl(builder, GlslStd450Op::PackHalf2x16, Type::U32, &[pair])
        }
        Operation::MakeDouble => {
            let pair = builder.compose(UINT2, operands);
            reinterpret(builder, pair, Type::scalar(Scalar::F64))
        }
        _ => {
            let pair = reinterpret(builder, operands[0], UINT2);
            builder.extract(pair, (operation == Operation::DoubleHigh).into())
        }
    }
}

fn on_half_word(builder: &mut Builder, operation: Operation, ty: Type, value: Value) -> Value {
    let keeps_sign = operation == Operation::FirstBitHigh && builder.ty(value).element().is_signed();
    let wide = if keeps_sign {
        builder.convert(value, Scalar::I32)
    } else {
        let unsigned = builder.convert(value, Scalar::U16);
        builder.convert(unsigned, Scalar::U32)
    };
    let mut result = builder.apply(operation, ty.with_element(Scalar::U32), &[wide]);
    if operation == Operation::ReverseBits {
        result = builder.binary_with(Operation::ShiftRight, result, 16);
    }
    builder.convert(result, ty.element())
}

fn on_double_word(builder: &mut Builder, operation: Operation, ty: Type, mut value: Value) -> Value {
    if operation == Operation::FirstBitHigh && builder.ty(value).element().is_signed() {
        let sign = builder.binary_with(Operation::ShiftRight, value, 63);
        value = builder.binary(Operation::Xor, value, sign);
    }
    let value = builder.convert(value, Scalar::U64);
    let upper = builder.binary_with(Operation::ShiftRight, value, 32);
    let [low, high] = [value, upper].map(|part| {
        let word = builder.convert(part, Scalar::U32);
        builder.unary(operation, word)
    });
    let result = match operation {
        Operation::CountBits => builder.add(low, high),
        Operation::ReverseBits => {
            let [low, high] = [low, high].map(|word| builder.convert(word, Scalar::U64));
            let low = builder.binary_with(Operation::ShiftLeft, low, 32);
            builder.or(low, high)
        }
        // A word without a set bit gives all ones, which is the greatest unsigned and the least signed result.
        Operation::FirstBitLow => {
            let high = builder.binary_with(Operation::Or, high, 32);
            builder.binary(Operation::Min, low, high)
        }
        _ => {
            let high = builder.binary_with(Operation::Or, high, 32);
            let [low, high] = [low, high].map(|position| builder.convert(position, Scalar::I32));
            let position = builder.binary(Operation::Max, low, high);
            builder.convert(position, Scalar::U32)
        }
    };
    builder.convert(result, ty.element())
}
