//! What is known of the bits of integers, and the rules that follow from it.

use hlslc_lang::Operation::{self, *};
use hlslc_lang::{Constant, Scalar, Type, constant};

use crate::{Builder, Op, Value};

/// How many instructions deep a question looks.
const DEPTH: u32 = 4;

/// The least width that a type has at run time.
pub(super) fn width(scalar: Scalar) -> u32 {
    if scalar.is_min_precision() { 16 } else { scalar.bits() }
}

/// All bits up to the highest that is set.
fn fill(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

impl Builder<'_> {
    /// The bits that can be set in any lane of an integer.
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        self.possible_bits_within(value, DEPTH)
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u64 {
        let scalar = self.ty(value).element();
        let all = Constant::from_bits(scalar, u64::MAX).bits;
        let (Op::Do(operation), 1..) = (self.body.op(value), depth) else {
            return self.uniform(value).map_or(all, |constant| constant.bits);
        };
        let operand = |index: usize| self.possible_bits_within(self.body.operand(value, index), depth - 1);
        let right = || self.uniform(self.body.operand(value, 1)).map(|constant| constant.bits);
        let is_natural = |bits: u64| scalar.is_unsigned() || bits >> (width(scalar) - 1) == 0;
        let bits = match operation {
            And => Some(operand(0) & operand(1)),
            Or | Xor => Some(operand(0) | operand(1)),
            Select => Some(operand(1) | operand(2)),
            Add => Some(operand(0)).filter(|&first| first != all).map(|first| fill(first.saturating_add(operand(1)))),
            Multiply => right().map(|factor| {
                fill(operand(0).saturating_mul(factor)) & u64::MAX.unbounded_shl(factor.trailing_zeros())
            }),
            ShiftLeft => right().map(|count| operand(0).unbounded_shl(count as u32)),
            ShiftRight => right()
                .zip(Some(operand(0)).filter(|&bits| is_natural(bits)))
                .map(|(count, bits)| bits.unbounded_shr(count as u32)),
            Min | Remainder if scalar.is_unsigned() => right().filter(|&bound| bound != 0).map(fill),
            F32ToF16 => Some(0xffff),
            Convert => match self.ty(self.body.operand(value, 0)).element() {
                from if from.is_float() || (from.is_signed() && width(from) < width(scalar)) => None,
                _ => Some(operand(0)),
            },
            _ => None,
        };
        bits.unwrap_or(all) & all
    }

    /// Decides a comparison with a number that all possible values pass, or all fail.
    pub(super) fn compare_by_range(
        &mut self,
        operation: Operation,
        ty: Type,
        left: Value,
        number: Constant,
    ) -> Option<Value> {
        let (scalar, bits) = (number.scalar, self.possible_bits(left));
        if scalar.is_signed() && bits >> (width(scalar) - 1) != 0 {
            return None;
        }
        let at = |bits| constant::fold(operation, Scalar::Bool, &[Constant::from_bits(scalar, bits), number]);
        let is_decided =
            if matches!(operation, Equal | NotEqual) { number.bits & !bits != 0 } else { at(0) == at(bits) };
        let outcome = at(0).filter(|_| is_decided)?;
        Some(self.int(ty, outcome.to_int()))
    }

    /// Drops the half of an `|` or `^` that a mask or a shift to the right would throw away.
    pub(super) fn without_unused_half(&self, value: Value, used: u64) -> Option<Value> {
        let Op::Do(Or | Xor) = self.body.op(value) else { return None };
        let (one, other) = (self.body.operand(value, 0), self.body.operand(value, 1));
        [(one, other), (other, one)]
            .into_iter()
            .find(|&(_, dropped)| self.possible_bits(dropped) & used == 0)
            .map(|(kept, _)| kept)
    }
}
