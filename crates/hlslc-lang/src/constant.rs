//! Scalar constants and their arithmetic, the same on every host.

use half::f16;

use crate::{Operation, Scalar};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Constant {
    pub scalar: Scalar,
    /// The bits at the width [`Scalar::bits`], extended with zeros. A `bool` is 0 or 1.
    pub bits: u64,
}

impl Constant {
    /// Keeps as many of the low bits as the type has.
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Constant {
        let mask = if matches!(scalar, Scalar::Bool) { 1 } else { u64::MAX >> (64 - scalar.bits()) };
        Constant { scalar, bits: bits & mask }
    }

    pub const fn bool(value: bool) -> Constant {
        Constant { scalar: Scalar::Bool, bits: value as u64 }
    }

    /// Converts an integer to any type.
    pub fn from_int(scalar: Scalar, value: i64) -> Constant {
        Constant { scalar: Scalar::I64, bits: value as u64 }.convert(scalar)
    }

    /// Converts a number to any type. An integer that can't hold it gets the nearest value that it can.
    pub fn from_float(scalar: Scalar, value: f64) -> Constant {
        let bits = match (scalar.is_float(), scalar.bits()) {
            (true, 16) => f16::from_f64(value).to_bits().into(),
            (true, 32) => (value as f32).to_bits().into(),
            (true, _) => value.to_bits(),
            _ if scalar == Scalar::Bool => (value != 0.0).into(),
            (false, width) if scalar.is_signed() => {
                (value as i64).clamp(i64::MIN >> (64 - width), i64::MAX >> (64 - width)) as u64
            }
            (false, width) => (value as u64).min(u64::MAX >> (64 - width)),
        };
        Constant::from_bits(scalar, bits)
    }

    /// The value of an integer or `bool`. The greatest unsigned 64-bit values wrap.
    pub const fn to_int(self) -> i64 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed() { (self.bits << unused) as i64 >> unused } else { self.bits as i64 }
    }

    pub fn to_float(self) -> f64 {
        match (self.scalar.is_float(), self.scalar.bits()) {
            (true, 16) => f16::from_bits(self.bits as u16).to_f64(),
            (true, 32) => f32::from_bits(self.bits as u32).into(),
            (true, _) => f64::from_bits(self.bits),
            _ => self.to_wide() as f64,
        }
    }

    pub fn is_zero(self) -> bool {
        if self.scalar.is_float() { self.to_float() == 0.0 } else { self.bits == 0 }
    }

    fn to_wide(self) -> i128 {
        if self.scalar.is_signed() { self.to_int().into() } else { self.bits.into() }
    }

    pub fn convert(self, scalar: Scalar) -> Constant {
        match (self.scalar.is_float(), scalar.is_float()) {
            _ if scalar == Scalar::Bool => Constant::bool(!self.is_zero()),
            (true, true) if self.scalar.bits() == scalar.bits() => Constant { scalar, ..self },
            // Going through `f64` would round twice.
            (false, true) if scalar.bits() == 32 => Constant { scalar, bits: (self.to_wide() as f32).to_bits().into() },
            (false, false) => Constant::from_bits(scalar, self.to_int() as u64),
            _ => Constant::from_float(scalar, self.to_float()),
        }
    }
}

/// Computes one lane of an elementwise operation, as a `result`.
///
/// Gives nothing for an operation that has no constant meaning, and for an integer division by zero.
pub fn fold(operation: Operation, result: Scalar, operands: &[Constant]) -> Option<Constant> {
    let first = *operands.first()?;
    match operation {
        Operation::Convert => Some(first.convert(result)),
        Operation::Bitcast | Operation::NonUniform | Operation::DoubleLow => {
            Some(Constant::from_bits(result, first.bits))
        }
        Operation::DoubleHigh => Some(Constant::from_bits(result, first.bits >> 32)),
        Operation::MakeDouble => Some(Constant::from_bits(result, first.bits | operands[1].bits << 32)),
        Operation::Select => Some(operands[if first.is_zero() { 2 } else { 1 }]),
        Operation::F16ToF32 => Some(Constant::from_bits(Scalar::F16, first.bits).convert(result)),
        // Devices differ in how they round this.
        Operation::F32ToF16 => {
            let half = first.convert(Scalar::F16);
            (half.convert(first.scalar) == first).then(|| Constant::from_bits(result, half.bits))
        }
        _ if operation.is_comparison() => Some(Constant::bool(compare(operation, first, operands[1]))),
        _ if first.scalar.is_float() => fold_float(operation, result, operands),
        _ => fold_integer(operation, operands).map(|value| Constant::from_bits(result, value as u64)),
    }
}

fn compare(operation: Operation, left: Constant, right: Constant) -> bool {
    let order = match left.scalar.is_float() {
        true => left.to_float().partial_cmp(&right.to_float()),
        false => left.to_wide().partial_cmp(&right.to_wide()),
    };
    order.map_or(operation == Operation::NotEqual, |order| match operation {
        Operation::Equal => order.is_eq(),
        Operation::NotEqual => order.is_ne(),
        Operation::Less => order.is_lt(),
        Operation::LessEqual => order.is_le(),
        Operation::Greater => order.is_gt(),
        _ => order.is_ge(),
    })
}

fn fold_integer(operation: Operation, operands: &[Constant]) -> Option<i128> {
    let operand = |index: usize| operands.get(index).map_or(0, |constant| constant.to_wide());
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let (bits, width) = (operands[0].bits, operands[0].scalar.bits());
    Some(match operation {
        Operation::Negate => -a,
        Operation::Not => !a,
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a.wrapping_mul(b),
        Operation::Divide => a.checked_div(b)?,
        Operation::Remainder => a.checked_rem(b)?,
        Operation::And => a & b,
        Operation::Or => a | b,
        Operation::Xor => a ^ b,
        Operation::ShiftLeft => a << (b as u32 % width),
        Operation::ShiftRight => a >> (b as u32 % width),
        Operation::Abs => a.abs(),
        Operation::Sign => a.signum(),
        Operation::Min => a.min(b),
        Operation::Max => a.max(b),
        Operation::Clamp => a.max(b).min(c),
        Operation::Mad => a.wrapping_mul(b).wrapping_add(c),
        Operation::CountBits => bits.count_ones().into(),
        Operation::ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        Operation::FirstBitLow if bits == 0 => -1,
        Operation::FirstBitLow => bits.trailing_zeros().into(),
        Operation::FirstBitHigh => (if a < 0 { !a } else { a }).checked_ilog2().map_or(-1, i128::from),
        _ => return None,
    })
}

/// Covers the primitive operations. The others are defined by their expansions.
fn fold_float(operation: Operation, result: Scalar, operands: &[Constant]) -> Option<Constant> {
    let operand = |index: usize| operands.get(index).map_or(0.0, |constant| constant.to_float());
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let sign_bit = 1 << (result.bits() - 1);
    let value = match operation {
        Operation::Negate => return Some(Constant::from_bits(result, operands[0].bits ^ sign_bit)),
        Operation::Abs => return Some(Constant::from_bits(result, operands[0].bits & !sign_bit)),
        Operation::IsNan => return Some(Constant::bool(a.is_nan())),
        Operation::IsInf => return Some(Constant::bool(a.is_infinite())),
        Operation::IsFinite => return Some(Constant::bool(a.is_finite())),
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Divide => a / b,
        Operation::Remainder => libm::fmod(a, b),
        Operation::Mad => Constant::from_float(result, a * b).to_float() + c,
        Operation::Fma => libm::fma(a, b, c),
        Operation::Min => libm::fmin(a, b),
        Operation::Max => libm::fmax(a, b),
        Operation::Saturate => libm::fmin(if a > 0.0 { a } else { 0.0 }, 1.0),
        Operation::Floor => libm::floor(a),
        Operation::Ceil => libm::ceil(a),
        Operation::Trunc => libm::trunc(a),
        Operation::Round => libm::rint(a),
        Operation::Frac => a - libm::floor(a),
        Operation::Sqrt => libm::sqrt(a),
        Operation::Rsqrt => 1.0 / libm::sqrt(a),
        Operation::Exp2 => libm::exp2(a),
        Operation::Log2 => libm::log2(a),
        Operation::Sin => libm::sin(a),
        Operation::Cos => libm::cos(a),
        Operation::Tan => libm::tan(a),
        Operation::Asin => libm::asin(a),
        Operation::Acos => libm::acos(a),
        Operation::Atan => libm::atan(a),
        Operation::Sinh => libm::sinh(a),
        Operation::Cosh => libm::cosh(a),
        Operation::Tanh => libm::tanh(a),
        _ => return None,
    };
    // Hosts disagree about the sign and payload of a NaN that they make.
    Some(Constant::from_float(result, if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(value: i64) -> Constant {
        Constant::from_int(Scalar::I32, value)
    }

    fn float(value: f64) -> Constant {
        Constant::from_float(Scalar::F32, value)
    }

    #[test]
    fn integers_wrap() {
        let least = int(i32::MIN.into());
        assert_eq!(fold(Operation::Divide, Scalar::I32, &[least, int(-1)]), Some(least));
        assert_eq!(fold(Operation::ShiftRight, Scalar::I32, &[int(-8), int(33)]), Some(int(-4)));
        assert_eq!(fold(Operation::Divide, Scalar::I32, &[int(1), int(0)]), None);
    }

    #[test]
    fn first_bit_high_of_a_negative_number_finds_the_highest_zero() {
        assert_eq!(fold(Operation::FirstBitHigh, Scalar::I32, &[int(-5)]), Some(int(2)));
        assert_eq!(fold(Operation::FirstBitHigh, Scalar::I32, &[int(-1)]), Some(int(-1)));
    }

    #[test]
    fn nan_is_unordered_and_loses_to_numbers() {
        let nan = float(f64::NAN);
        assert_eq!(fold(Operation::NotEqual, Scalar::Bool, &[nan, nan]), Some(Constant::bool(true)));
        assert_eq!(fold(Operation::GreaterEqual, Scalar::Bool, &[nan, nan]), Some(Constant::bool(false)));
        assert_eq!(fold(Operation::Max, Scalar::F32, &[nan, float(2.0)]), Some(float(2.0)));
        assert_eq!(fold(Operation::Saturate, Scalar::F32, &[nan]), Some(float(0.0)));
    }

    #[test]
    fn packing_a_half_folds_only_where_it_is_exact() {
        assert_eq!(fold(Operation::F32ToF16, Scalar::U32, &[float(1.5)]).map(|half| half.bits), Some(0x3e00));
        assert_eq!(fold(Operation::F32ToF16, Scalar::U32, &[float(0.1)]), None);
    }

    #[test]
    fn zero_keeps_its_sign() {
        assert_eq!(fold(Operation::Negate, Scalar::F32, &[float(0.0)]).map(|zero| zero.bits), Some(0x8000_0000));
        assert_eq!(fold(Operation::Round, Scalar::F32, &[float(-0.5)]), Some(float(-0.0)));
    }
}
