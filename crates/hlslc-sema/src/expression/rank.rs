//! The rules for numeric types: which converts to which, what two combine to, and how far apart they are.

use hlslc_lang::{Scalar, Shape};

/// Whether a value of shape `from` converts to `to`, by repeating a lone lane, dropping lanes or laying them out anew.
pub(super) fn shape_converts(from: Shape, to: Shape) -> bool {
    let is_line = |shape| !matches!(shape, Shape::Matrix { rows: 2.., columns: 2.. });
    match (from, to) {
        _ if from.lanes() == 1 || to.lanes() == 1 => true,
        (Shape::Matrix { rows, columns }, Shape::Matrix { rows: kept_rows, columns: kept_columns }) => {
            kept_rows <= rows && kept_columns <= columns
        }
        _ => from.lanes() == to.lanes() || is_line(from) && is_line(to) && to.lanes() < from.lanes(),
    }
}

/// The shape in which an operator works: the larger if the other fills it, else the smaller.
pub(super) fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    let (larger, smaller) = if left.lanes() >= right.lanes() { (left, right) } else { (right, left) };
    if shape_converts(smaller, larger) { Some(larger) } else { shape_converts(larger, smaller).then_some(smaller) }
}

/// The bits that a type claims in arithmetic. `bool` and literals claim none, and take the other operand's.
pub(super) fn claimed_bits(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        Scalar::Min10Float | Scalar::NativeMin10Float => 10,
        Scalar::Min12Int | Scalar::NativeMin12Int => 12,
        _ if scalar.is_min_precision() => 16,
        _ => scalar.bits(),
    }
}

/// The element type in which an operator works on `left` and `right`.
pub(super) fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    use Scalar::*;
    let unpacked = |scalar| if matches!(scalar, PackedI8 | PackedU8) { U32 } else { scalar };
    if left == right {
        return left;
    }
    let (left, right) = (unpacked(left), unpacked(right));
    let (wide, narrow) = if claimed_bits(left) >= claimed_bits(right) { (left, right) } else { (right, left) };
    match (wide, narrow) {
        _ if wide.is_literal() && narrow.is_literal() => LiteralFloat,
        (LiteralFloat, _) => F32,
        (Half32, other) | (other, Half32) if claimed_bits(other) > 0 && other != F64 => F32,
        _ if wide.is_float() && (!narrow.is_float() || narrow == LiteralFloat) => wide,
        (_, LiteralFloat) => F32,
        (NativeMinFloat, F16) | (NativeMinInt, I16 | NativeMinUint) | (NativeMinUint, U16) => narrow,
        (NativeMin12Int, NativeMinUint) => narrow,
        (NativeMinUint, I16) => U16,
        _ if wide.is_float() => wide,
        _ if narrow.is_float() => narrow,
        (Bool | LiteralInt, _) => I32,
        _ if narrow.is_unsigned() && wide.is_signed() => wide.unsigned(),
        _ => wide,
    }
}

/// How one step between element types counts against an overload, from least to most.
#[derive(Clone, Copy)]
enum Step {
    Promotion,
    SignChange,
    Cast,
}

fn step(from: Scalar, to: Scalar) -> Option<Step> {
    use Scalar::*;
    let is_plain = |scalar| matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64);
    let as_minimum = |scalar| match scalar {
        NativeMinFloat => MinFloat,
        NativeMin10Float => Min10Float,
        NativeMinInt => MinInt,
        NativeMin12Int => Min12Int,
        NativeMinUint => MinUint,
        other => other,
    };
    match (as_minimum(from), as_minimum(to)) {
        _ if from == to => None,
        (Min10Float, MinFloat | F16 | Half32 | F32 | F64) | (Min12Int, MinInt | I32 | I64) => Some(Step::Promotion),
        (LiteralInt, other) | (other, LiteralInt) if is_plain(other) => None,
        (LiteralFloat, F16 | Half32 | F32 | F64) | (F16 | Half32 | F32 | F64, LiteralFloat) => None,
        (MinFloat, F16 | Half32 | F32 | F64) | (F16, Half32 | F32 | F64) | (Half32, F32 | F64) | (F32, F64) => {
            Some(Step::Promotion)
        }
        (MinInt, I32 | I64) | (MinUint, U32 | U64) => Some(Step::Promotion),
        _ if is_plain(from) && is_plain(to) && from.bits() < to.bits() => Some(Step::Promotion),
        _ if is_plain(from) && is_plain(to) && from.bits() == to.bits() => Some(Step::SignChange),
        _ => Some(Step::Cast),
    }
}

/// What conversions cost an overload. Each kind has a byte, so that any number of lesser ones beats one worse one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) struct Cost(u64);

impl Cost {
    const SPLAT: Cost = Cost(1);
    const TRUNCATION: Cost = Cost(1 << 56);
    /// To a base, or between aggregates of the same contents.
    pub const RESHAPE: Cost = Cost::SPLAT;

    /// As in DXC, a conversion goes through the two types' common type, and the step up to it counts for more than
    /// the step down from it.
    pub fn of_elements(from: Scalar, to: Scalar) -> Cost {
        let common = common_scalar(to, from);
        let cost = |step: Option<Step>, byte: u32| step.map_or(0, |step| 1 << (8 * (byte + 2 * step as u32)));
        Cost(cost(step(common, to), 1) | cost(step(from, common), 2))
    }

    pub fn of_lengths(from: u64, to: u64) -> Cost {
        match from.cmp(&to) {
            std::cmp::Ordering::Less => Cost::SPLAT,
            std::cmp::Ordering::Equal => Cost::default(),
            std::cmp::Ordering::Greater => Cost::TRUNCATION,
        }
    }

    pub fn plus(self, other: Cost) -> Cost {
        Cost(self.0.saturating_add(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scalar::*;

    #[test]
    fn operands_combine_as_in_dxc() {
        let cases = [
            (Bool, LiteralInt, I32),
            (Bool, LiteralFloat, F32),
            (I32, LiteralFloat, F32),
            (F16, LiteralFloat, F16),
            (F16, I64, F16),
            (MinFloat, I32, MinFloat),
            (Half32, F32, F32),
            (Min10Float, MinFloat, MinFloat),
            (U16, I32, U32),
            (MinInt, MinUint, MinUint),
            (LiteralInt, LiteralFloat, LiteralFloat),
            (LiteralInt, U16, U16),
        ];
        for (left, right, common) in cases {
            assert_eq!(
                (common_scalar(left, right), common_scalar(right, left)),
                (common, common),
                "{left:?} {right:?}"
            );
        }
    }

    #[test]
    fn a_promotion_beats_a_sign_change_which_beats_a_cast() {
        assert!(Cost::of_elements(I32, I64) < Cost::of_elements(I32, U32));
        assert!(Cost::of_elements(I32, U32) < Cost::of_elements(I32, F32));
        assert_eq!(Cost::of_elements(LiteralInt, I32), Cost::of_elements(LiteralInt, U32));
    }

    #[test]
    fn a_square_matrix_converts_only_to_a_vector_of_its_size() {
        let square = Shape::Matrix { rows: 2, columns: 2 };
        assert!(shape_converts(square, Shape::Vector(4)) && !shape_converts(square, Shape::Vector(2)));
        assert_eq!(common_shape(Shape::Vector(3), Shape::Vector(4)), Some(Shape::Vector(3)));
    }
}
