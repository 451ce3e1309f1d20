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

    /// The value and the number, if `operation` makes `value` of them.
    fn with_number(&self, value: Value, operation: Operation) -> Option<(Value, u64)> {
        let [inner, number] = self.operands_if(value, operation)?;
        Some((inner, self.uniform(number)?.bits))
    }

    /// A simpler value with the same `used` bits: without a mask that keeps them, or half of a sum that has none.
    fn for_bits(&self, value: Value, used: u64) -> Option<Value> {
        if let Some((inner, mask)) = self.with_number(value, And) {
            return (used & self.possible_bits(inner) & !mask == 0).then_some(inner);
        }
        let used = match self.body.op(value) {
            Op::Do(Or | Xor) => used,
            // Lower bits can carry into those.
            Op::Do(Add) => fill(used),
            _ => return None,
        };
        let (one, other) = (self.body.operand(value, 0), self.body.operand(value, 1));
        [(one, other), (other, one)]
            .into_iter()
            .find(|&(_, dropped)| self.possible_bits(dropped) & used == 0)
            .map(|(kept, _)| kept)
    }

    pub(super) fn simplify_mask(&mut self, value: Value, mask: Value, kept: u64) -> Option<Value> {
        let (bits, scalar) = (self.possible_bits(value), self.ty(value).element());
        if bits & !kept == 0 {
            return Some(value);
        }
        if bits & kept == 0 {
            return Some(self.int(self.ty(value), 0));
        }
        let simpler = match self.with_number(value, ShiftRight) {
            Some((inner, count)) if scalar.is_unsigned() && count < width(scalar).into() => {
                self.for_bits(inner, kept << count).map(|inner| self.binary_with(ShiftRight, inner, count as i64))
            }
            _ => self.for_bits(value, kept),
        };
        simpler.map(|simpler| self.and(simpler, mask))
    }

    pub(super) fn simplify_shift_right(&mut self, value: Value, count: u64) -> Option<Value> {
        let (ty, width) = (self.ty(value), u64::from(width(self.ty(value).element())));
        if count >= width {
            return None;
        }
        if self.possible_bits(value) >> count == 0 {
            return Some(self.int(ty, 0));
        }
        if let Some(simpler) = self.for_bits(value, u64::MAX << count) {
            return Some(self.binary_with(ShiftRight, simpler, count as i64));
        }
        if let Some((inner, first)) = self.with_number(value, ShiftRight) {
            let total = first.saturating_add(count);
            return (total < width).then(|| self.binary_with(ShiftRight, inner, total as i64));
        }
        // Shifts in both directions cancel if the first pushes nothing out, nor into a sign.
        let (inner, first) = self.with_number(value, ShiftLeft).filter(|&(_, first)| first < width)?;
        if first == count && ty.element().is_unsigned() && !ty.element().is_min_precision() {
            return Some(self.binary_with(And, inner, (u64::MAX >> (64 - width + count)) as i64));
        }
        let room = width - first - u64::from(ty.element().is_signed());
        (self.possible_bits(inner).unbounded_shr(room as u32) == 0).then(|| {
            let direction = if first > count { ShiftLeft } else { ShiftRight };
            self.binary_with(direction, inner, first.abs_diff(count) as i64)
        })
    }

    /// The rules for a multiplication by a number, which `operation` can also write as a shift.
    pub(super) fn simplify_scaling(&mut self, operation: Operation, value: Value, factor: u64) -> Option<Value> {
        let (ty, count) = (self.ty(value), factor.trailing_zeros());
        // Constants of minimum precision wrap at another width than the values may.
        if ty.element().is_min_precision() {
            return None;
        }
        if operation == Multiply && factor.is_power_of_two() {
            return Some(self.binary_with(ShiftLeft, value, count.into()));
        }
        let shifted = self.with_number(value, ShiftLeft).filter(|&(_, first)| first < width(ty.element()).into());
        if let Some((inner, first)) =
            shifted.map(|(inner, first)| (inner, 1 << first)).or(self.with_number(value, Multiply))
        {
            return Some(self.binary_with(Multiply, inner, factor.wrapping_mul(first) as i64));
        }
        if let Some((base, offset)) = self.with_number(value, Add) {
            // Neighbouring elements share one product.
            let amount = self.int(ty, if operation == ShiftLeft { count.into() } else { factor as i64 });
            let product = self.twin(Op::Do(operation), ty, &[base, amount])?;
            return Some(self.binary_with(Add, product, offset.wrapping_mul(factor) as i64));
        }
        // A field that goes back to where it came from.
        let (field, mask) = self.with_number(value, And).unwrap_or((value, u64::MAX));
        let (word, first) = self.with_number(field, ShiftRight).filter(|_| operation == ShiftLeft)?;
        (first == count.into()).then(|| self.binary_with(And, word, (mask << count) as i64))
    }

    /// The word whose bits an `|` has in reverse order, by swapping neighbours of each size in turn.
    pub(super) fn reversed_word(&self, left: Value, right: Value) -> Option<Value> {
        let (mut word, mut sizes) = self.swapped_neighbours(left, right)?;
        while sizes != u32::BITS - 1 {
            let [left, right] = self.operands_if(word, Or)?;
            let (inner, size) = self.swapped_neighbours(left, right).filter(|(_, size)| sizes & size == 0)?;
            (word, sizes) = (inner, sizes | size);
        }
        Some(word)
    }

    /// The word in which two halves of an `|` swap neighbouring runs of bits, and the size of the runs.
    fn swapped_neighbours(&self, one: Value, other: Value) -> Option<(Value, u32)> {
        let moved = |half: Value, direction| {
            let shifted = self.with_number(half, And).map_or(half, |(inner, _)| inner);
            let (source, size) =
                self.with_number(shifted, direction).filter(|&(_, size)| size < 32 && size.is_power_of_two())?;
            let (word, mask) = self.with_number(source, And).unwrap_or((source, u64::MAX));
            let mask = if direction == ShiftLeft { (mask as u32) << size } else { mask as u32 >> size };
            let lower_runs = u32::MAX / ((1 << size) + 1);
            let kept = mask & self.with_number(half, And).map_or(u32::MAX, |(_, mask)| mask as u32);
            (kept == if direction == ShiftLeft { !lower_runs } else { lower_runs }).then_some((word, size as u32))
        };
        let swap = |up, down| moved(up, ShiftLeft).filter(|&up| moved(down, ShiftRight) == Some(up));
        swap(one, other).or_else(|| swap(other, one))
    }

    /// Two fields of one word, put together again.
    pub(super) fn joined_fields(&mut self, operation: Operation, left: Value, right: Value) -> Option<Value> {
        let ((word, one), (same, other)) = (self.with_number(left, And)?, self.with_number(right, And)?);
        (word == same && (operation == Or || one & other == 0))
            .then(|| self.binary_with(And, word, (one | other) as i64))
    }
}
