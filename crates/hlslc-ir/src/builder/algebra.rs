//! Constant folding and the algebraic rules.
//!
//! A rule that can change a floating-point result (its rounding, a NaN, the sign of a zero) asks [`Builder::is_fast`].

use hlslc_lang::{Constant, Operation, Scalar, Type, constant};
use smallvec::SmallVec;

use super::bits::width;
use super::facts::opposite;
use crate::{Builder, Op, Value};
use Operation::*;

impl Builder<'_> {
    /// Whether arithmetic on this type may be rearranged as if it were on real numbers.
    pub fn is_fast(&self, ty: Type) -> bool {
        !ty.element().is_float() || !(self.precise || self.module.has_pending_precise)
    }

    pub(super) fn compute(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        if operation.is_elementwise()
            && ty.is_numeric()
            && operands.iter().all(|operand| operand.is_constant())
            && let Some(value) = self.fold(operation, ty, operands)
        {
            return value;
        }
        let simplified = match *operands {
            _ if !self.simplifies && operands.iter().any(|operand| operand.is_instruction()) => None,
            [condition, then, otherwise] if operation == Select => self.simplify_select(ty, condition, then, otherwise),
            _ if !ty.is_numeric() => None,
            [operand] => self.simplify_unary(operation, ty, operand),
            // Constants sort last.
            [left, right] if left > right && operation.is_commutative() => {
                return self.compute(operation, ty, &[right, left]);
            }
            [left, right] if left.is_constant() && !right.is_constant() && operation.is_comparison() => {
                return self.compute(mirrored(operation), ty, &[right, left]);
            }
            [left, right] if operation.is_elementwise() => self.simplify_binary(operation, ty, left, right),
            [a, b, c] => self.simplify_ternary(operation, ty, a, b, c),
            _ => None,
        };
        simplified.unwrap_or_else(|| {
            let (end, value) = (self.body.len(), self.number(Op::Do(operation), ty, operands, 0));
            if ty == Type::BOOL && value.index() < end && self.simplifies {
                self.decided(value).unwrap_or(value)
            } else {
                value
            }
        })
    }

    fn fold(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        let mut lanes = crate::Values::new();
        for lane in 0..ty.lanes() {
            let mut constants = SmallVec::<[Constant; 3]>::new();
            for &operand in operands {
                let scalar = self.lane(operand, lane);
                constants.extend(self.as_scalar(scalar));
            }
            lanes.push(match constants.len() {
                0 => self.undefined(Type::scalar(ty.element())),
                count if count < operands.len() => return None,
                _ => self.constant(constant::fold(operation, ty.element(), &constants)?),
            });
        }
        Some(self.join_lanes(ty, &lanes))
    }

    /// The number in every lane of a constant.
    pub(super) fn uniform(&self, value: Value) -> Option<Constant> {
        self.module.constants.as_splat(value)
    }

    fn is_number(&self, value: Value, number: f64) -> bool {
        self.uniform(value).is_some_and(|constant| constant.to_float() == number)
    }

    /// The operands, if `operation` makes the value.
    pub(super) fn operands_if<const N: usize>(&self, value: Value, operation: Operation) -> Option<[Value; N]> {
        let is_match = matches!(self.body.op(value), Op::Do(own) if own == operation);
        if is_match { self.body.operands(value).try_into().ok() } else { None }
    }

    /// Like `operands_if`, for looking into an instruction whose rounding would be lost.
    fn loose_operands<const N: usize>(&self, value: Value, operation: Operation) -> Option<[Value; N]> {
        self.operands_if(value, operation).filter(|_| !self.body[value].precise || !self.ty(value).element().is_float())
    }

    fn simplify_unary(&mut self, operation: Operation, ty: Type, operand: Value) -> Option<Value> {
        let inner = self.body.op(operand);
        match operation {
            Convert | Bitcast => self.simplify_cast(operation, ty, operand),
            Negate | Not if inner == Op::Do(operation) => Some(self.body.operand(operand, 0)),
            Not if ty.element().is_integer()
                && let Some([base, offset]) =
                    self.operands_if(operand, Add).filter(|[_, offset]| offset.is_constant()) =>
            {
                let inverse = self.unary(Not, offset);
                Some(self.subtract(inverse, base))
            }
            Not => {
                let Op::Do(comparison) = inner else { return None };
                let [left, right] = self.operands_if(operand, comparison)?;
                self.exact_opposite(comparison, left).map(|opposite| self.binary(opposite, left, right))
            }
            Abs if ty.element().is_unsigned() => Some(operand),
            Abs if inner == Op::Do(Negate) => Some(self.unary(Abs, self.body.operand(operand, 0))),
            Abs | Saturate | Floor | Ceil | Round | Trunc if inner == Op::Do(operation) => Some(operand),
            All | Any if self.ty(operand) == Type::BOOL => Some(operand),
            _ => None,
        }
    }

    fn simplify_cast(&mut self, operation: Operation, ty: Type, operand: Value) -> Option<Value> {
        let (from, to) = (self.ty(operand).element(), ty.element());
        if from == to {
            return Some(operand);
        }
        if operation == Bitcast && from.is_integer() && to.is_integer() {
            return Some(self.convert(operand, to));
        }
        if operation == Convert && to == Scalar::Bool {
            return Some(self.binary_with(NotEqual, operand, 0));
        }
        if let Some(chosen) =
            self.through_select(operand, |b, arm| b.apply(operation, b.ty(arm).with_element(to), &[arm]))
        {
            return Some(chosen);
        }
        if operation == Convert
            && let Some(narrow) = self.narrow_arithmetic(to, operand)
        {
            return Some(narrow);
        }
        let Op::Do(inner @ (Convert | Bitcast)) = self.body.op(operand) else { return None };
        let source = self.body.operand(operand, 0);
        let first = self.ty(source).element();
        let keeps_bits = |operation, from: Scalar, to: Scalar| {
            operation == Bitcast || (from.is_integer() && to.is_integer() && width(from) == width(to))
        };
        if keeps_bits(inner, first, from) && keeps_bits(operation, from, to) && !first.is_min_precision() {
            return Some(self.bitcast(source, to));
        }
        // A word that goes through 16 bits and back needs no 16-bit support.
        let are_integers = [first, from, to].into_iter().all(Scalar::is_integer);
        if (inner, operation) == (Convert, Convert) && are_integers && [first, from, to].map(width) == [32, 16, 32] {
            let whole = self.convert(source, if from.is_signed() { Scalar::I32 } else { Scalar::U32 });
            let low = match from.is_signed() {
                true => {
                    let raised = self.binary_with(ShiftLeft, whole, 16);
                    self.binary_with(ShiftRight, raised, 16)
                }
                false => self.binary_with(And, whole, 0xffff),
            };
            return Some(self.convert(low, to));
        }
        let is_lossless = first == Scalar::Bool
            || (first.is_float() && from.is_float() && width(from) > width(first))
            || (first.is_integer() && from.is_integer() && to.is_integer() && width(from) >= width(to));
        (inner == Convert && operation == Convert && is_lossless).then(|| self.convert(source, to))
    }

    /// The low word of 64-bit arithmetic on widened operands needs no 64-bit support.
    fn narrow_arithmetic(&mut self, to: Scalar, wide: Value) -> Option<Value> {
        let Op::Do(operation @ (Add | Subtract | Multiply | And | Or | Xor)) = self.body.op(wide) else { return None };
        let (from, operands) = (self.ty(wide).element(), self.operands_if::<2>(wide, operation)?);
        let is_widened = |operand: Value| {
            operand.is_constant()
                || self.operands_if(operand, Convert).is_some_and(|[source]| self.ty(source).element().is_integer())
        };
        let narrows = from.is_integer() && to.is_integer() && (width(from), width(to)) == (64, 32);
        (narrows && operands.into_iter().all(is_widened)).then(|| {
            let [left, right] = operands.map(|operand| self.convert(operand, to));
            self.binary(operation, left, right)
        })
    }

    /// Applies a function to both arms of a select between constants.
    fn through_select(&mut self, value: Value, apply: impl Fn(&mut Self, Value) -> Value) -> Option<Value> {
        let [condition, then, otherwise] = self.operands_if(value, Select)?;
        (then.is_constant() && otherwise.is_constant()).then(|| {
            let (then, otherwise) = (apply(self, then), apply(self, otherwise));
            self.select(condition, then, otherwise)
        })
    }

    fn simplify_binary(&mut self, operation: Operation, ty: Type, left: Value, right: Value) -> Option<Value> {
        if !ty.is_scalar()
            && let Some(value) = self.simplify_splats(operation, ty, left, right)
        {
            return Some(value);
        }
        if operation.is_comparison() {
            return self.simplify_comparison(operation, ty, left, right);
        }
        if self.is_undefined(right) && matches!(operation, Add | Multiply | And | Or | Xor | Min | Max) {
            // An uninitialised accumulator is taken to be the operation's identity.
            return Some(left);
        }
        if left == right {
            match operation {
                And | Or | Min | Max => return Some(left),
                Xor | Subtract if self.is_fast(ty) => return Some(self.int(ty, 0)),
                _ => {}
            }
        }
        match operation {
            _ if right.is_constant() => self.simplify_with_constant(operation, ty, left, right),
            And | Or if let Some(truth) = self.decided(left) => Some(self.binary(operation, right, truth)),
            And | Or if let Some(truth) = self.decided(right) => Some(self.binary(operation, left, truth)),
            Or | Add | Xor
                if ty.element().is_integer()
                    && let Some(field) = self.joined_fields(operation, left, right) =>
            {
                Some(field)
            }
            And | Or if ty.element() == Scalar::Bool && self.are_opposites(left, right) => {
                Some(self.int(ty, (operation == Or).into()))
            }
            Or if ty.element() == Scalar::U32
                && let Some(word) = self.reversed_word(left, right) =>
            {
                Some(self.unary(ReverseBits, word))
            }
            Add if ty.element().is_integer()
                && let Some(sum) = self.shared_sum(left, right).or_else(|| self.shared_sum(right, left)) =>
            {
                Some(sum)
            }
            Subtract if self.is_number(left, 0.0) && self.is_fast(ty) => Some(self.unary(Negate, right)),
            Divide | ShiftLeft | ShiftRight if self.is_number(left, 0.0) && self.is_fast(ty) => Some(left),
            Add | Subtract if let Some([negated]) = self.operands_if(right, Negate) => {
                Some(self.binary(if operation == Add { Subtract } else { Add }, left, negated))
            }
            Add if let Some([negated]) = self.operands_if(left, Negate) => Some(self.subtract(right, negated)),
            Add => self.factor_sum(ty, left, right),
            // On floats, this is how shaders round and how they measure an error.
            Subtract
                if !ty.element().is_float()
                    && let Some([a, b]) = self.operands_if(left, Add) =>
            {
                (a == right).then_some(b).or((b == right).then_some(a))
            }
            _ => None,
        }
    }

    /// `(a + 1) + b` as `(a + b) + 1`, if that inner sum is there already.
    fn shared_sum(&mut self, offset_sum: Value, other: Value) -> Option<Value> {
        let [base, offset] = self.operands_if(offset_sum, Add).filter(|[_, offset]| offset.is_constant())?;
        let sum = self.twin(Op::Do(Add), self.ty(other), &[base.min(other), base.max(other)])?;
        Some(self.add(sum, offset))
    }

    /// Whether one truth holds exactly where the other, which is the newer, does not.
    fn are_opposites(&self, one: Value, other: Value) -> bool {
        match (self.body.op(one), self.body.op(other)) {
            (_, Op::Do(Not)) => self.body.operand(other, 0) == one,
            (Op::Do(first), Op::Do(second)) if opposite(first) == Some(second) => {
                self.body.operands(one) == self.body.operands(other)
                    && !self.ty(self.body.operand(one, 0)).element().is_float()
            }
            _ => false,
        }
    }

    /// The scalar in every lane of a vector.
    fn splatted(&mut self, value: Value) -> Option<Value> {
        if let Some(constant) = self.uniform(value) {
            return Some(self.constant(constant));
        }
        let (first, rest) =
            (matches!(self.body.op(value), Op::Compose)).then(|| self.body.operands(value))?.split_first()?;
        (rest.iter().all(|lane| lane == first) && self.ty(value).is_vector()).then_some(*first)
    }

    /// Combines scalars before they are spread over a vector.
    fn simplify_splats(&mut self, operation: Operation, ty: Type, left: Value, right: Value) -> Option<Value> {
        let (vector, scalar) = match (self.splatted(left), self.splatted(right)) {
            (Some(left), Some(right)) => {
                let lane = self.apply(operation, Type::scalar(ty.element()), &[left, right]);
                return Some(self.splat(ty, lane));
            }
            (Some(scalar), None) => (right, scalar),
            (None, scalar) => (left, scalar?),
        };
        // The product of two halves overflows too easily.
        if operation != Multiply || ty.element() != Scalar::F32 || !self.is_fast(ty) {
            return None;
        }
        let [one, other] = self.loose_operands(vector, Multiply)?;
        let (inner, factor) =
            self.splatted(other).map(|factor| (one, factor)).or_else(|| Some((other, self.splatted(one)?)))?;
        let product = self.multiply(factor, scalar);
        let is_safe = !product.is_constant() || self.is_ordinary(product);
        let factors = self.splat(ty, product);
        is_safe.then(|| self.multiply(inner, factors))
    }

    fn simplify_with_constant(&mut self, operation: Operation, ty: Type, left: Value, right: Value) -> Option<Value> {
        let (scalar, is_fast) = (ty.element(), self.is_fast(ty));
        if let Some(number) = self.uniform(right)
            && let Some(value) = self.simplify_with_number(operation, ty, left, right, number)
        {
            return Some(value);
        }
        match operation {
            Subtract if self.lanes(right).iter().all(|&lane| self.as_scalar(lane).is_some()) => {
                let negated = self.unary(Negate, right);
                Some(self.add(left, negated))
            }
            Divide if scalar.is_float() && is_fast && self.is_ordinary(right) => {
                let one = self.int(ty, 1);
                let reciprocal = self.divide(one, right);
                self.is_ordinary(reciprocal).then(|| self.multiply(left, reciprocal))
            }
            Multiply if let Some([negated]) = self.operands_if(left, Negate) => {
                let factor = self.unary(Negate, right);
                Some(self.multiply(negated, factor))
            }
            Add if scalar.is_integer()
                && let Some([first, taken]) =
                    self.operands_if(left, Subtract).filter(|[first, _]| first.is_constant()) =>
            {
                let total = self.add(first, right);
                Some(self.subtract(total, taken))
            }
            Add | Multiply | And | Or | Xor | Min | Max if is_fast => {
                let [inner, first] = self.loose_operands(left, operation).filter(|[_, first]| first.is_constant())?;
                let combined = self.binary(operation, first, right);
                // Adding a large number and taking it away again is how shaders round.
                let is_safe = !scalar.is_float() || self.is_ordinary(combined);
                is_safe.then(|| self.binary(operation, inner, combined))
            }
            _ => None,
        }
    }

    /// Whether every lane is a constant that is neither zero, tiny, infinite nor NaN.
    fn is_ordinary(&mut self, value: Value) -> bool {
        let ordinary = if self.ty(value).element().bits() == 16 || self.ty(value).element().is_min_precision() {
            6.2e-5..=65504.0
        } else {
            f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX)
        };
        value.is_constant()
            && self
                .lanes(value)
                .iter()
                .all(|&lane| self.as_scalar(lane).is_some_and(|lane| ordinary.contains(&lane.to_float().abs())))
    }

    fn simplify_with_number(
        &mut self,
        operation: Operation,
        ty: Type,
        left: Value,
        right: Value,
        number: Constant,
    ) -> Option<Value> {
        let (scalar, is_fast, value) = (ty.element(), self.is_fast(ty), number.to_float());
        let is_all_ones = !scalar.is_float() && number == Constant::from_bits(scalar, u64::MAX);
        let power = (scalar.is_integer() && value > 0.0 && number.bits.is_power_of_two()).then(|| number.bits.ilog2());
        Some(match operation {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight if value == 0.0 && is_fast => left,
            Multiply | And if value == 0.0 && is_fast => right,
            Multiply | Divide | Pow if value == 1.0 && is_fast => left,
            Multiply if value == -1.0 && is_fast => self.unary(Negate, left),
            Pow if value == 2.0 => self.multiply(left, left),
            Pow if value == 0.0 && is_fast => self.int(ty, 1),
            And if is_all_ones => left,
            Or if is_all_ones => right,
            Xor if is_all_ones => self.unary(Not, left),
            Max if value == 0.0 && scalar.is_unsigned() => left,
            Min if value == 0.0 && scalar.is_unsigned() => right,
            Remainder if value == 1.0 && scalar.is_integer() => self.int(ty, 0),
            Divide if scalar.is_unsigned() => self.binary_with(ShiftRight, left, power?.into()),
            Remainder if scalar.is_unsigned() && power.is_some() => self.binary_with(And, left, number.to_int() - 1),
            And if scalar.is_integer() => self.simplify_mask(left, right, number.bits)?,
            ShiftRight => self.simplify_shift_right(left, number.bits)?,
            ShiftLeft if number.bits < width(scalar).into() => {
                self.simplify_scaling(operation, left, 1 << number.bits)?
            }
            Multiply if scalar.is_integer() => self.simplify_scaling(operation, left, number.bits)?,
            _ => return None,
        })
    }

    fn simplify_comparison(&mut self, operation: Operation, ty: Type, left: Value, right: Value) -> Option<Value> {
        let scalar = self.ty(left).element();
        // `x != x` is how shaders ask for NaN.
        if left == right && !scalar.is_float() {
            return Some(self.int(ty, matches!(operation, Equal | LessEqual | GreaterEqual).into()));
        }
        if ty == Type::BOOL
            && let Some(truth) = self.decided_by_opposite(operation, left, right)
        {
            return Some(truth);
        }
        let number = self.uniform(right)?;
        if scalar.is_integer() && self.known(left) != left {
            return Some(self.binary(operation, self.known(left), right));
        }
        if scalar.is_integer()
            && let Some(outcome) = self.compare_by_range(operation, ty, left, number)
        {
            return Some(outcome);
        }
        if operation == Greater && scalar.is_unsigned() && number.is_zero() {
            return Some(self.binary(NotEqual, left, right));
        }
        let truth = match self.operands_if(left, Convert) {
            _ if scalar == Scalar::Bool => left,
            Some([truth]) if self.ty(truth).element() == Scalar::Bool => truth,
            _ => return self.through_select(left, |b, arm| b.binary(operation, arm, right)),
        };
        let outcome = |truth| constant::fold(operation, Scalar::Bool, &[Constant::bool(truth).convert(scalar), number]);
        let (then, otherwise) = (self.int(ty, outcome(true)?.to_int()), self.int(ty, outcome(false)?.to_int()));
        Some(self.select(truth, then, otherwise))
    }

    fn simplify_select(&mut self, ty: Type, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
        let condition = self.decided(condition).unwrap_or(condition);
        if let Some(truth) = self.uniform(condition) {
            return Some(if truth.is_zero() { otherwise } else { then });
        }
        if then == otherwise || self.is_undefined(otherwise) || self.is_undefined(condition) {
            return Some(then);
        }
        if self.is_undefined(then) {
            return Some(otherwise);
        }
        if self.module.types.is_aggregate(ty) {
            let members: crate::Values = (0..self.module.types.member_count(ty))
                .map(|index| {
                    let (then, otherwise) = (self.extract(then, index), self.extract(otherwise, index));
                    self.select(condition, then, otherwise)
                })
                .collect();
            return Some(self.compose(ty, &members));
        }
        if let Some([inverse]) = self.operands_if(condition, Not) {
            return Some(self.select(inverse, otherwise, then));
        }
        if let Some([inner, chosen, _]) = self.operands_if(then, Select)
            && inner == condition
        {
            return Some(self.select(inner, chosen, otherwise));
        }
        if let Some([inner, _, chosen]) = self.operands_if(otherwise, Select)
            && inner == condition
        {
            return Some(self.select(inner, then, chosen));
        }
        if ty.is_numeric()
            && let Some(value) = self.select_operand(ty, condition, then, otherwise)
        {
            return Some(value);
        }
        if !ty.is_numeric() || ty.shape() != self.ty(condition).shape() {
            return None;
        }
        if ty.element() != Scalar::Bool {
            let is_conversion =
                ty.element().is_integer() && self.is_number(then, 1.0) && self.is_number(otherwise, 0.0);
            return is_conversion.then(|| self.number(Op::Do(Convert), ty, &[condition], 0));
        }
        let truth = |value| self.uniform(value).map(|constant| !constant.is_zero());
        match (truth(then), truth(otherwise)) {
            (Some(true), _) => Some(self.or(condition, otherwise)),
            (_, Some(false)) => Some(self.and(condition, then)),
            (Some(false), Some(true)) => Some(self.unary(Not, condition)),
            _ => None,
        }
    }

    fn simplify_ternary(&mut self, operation: Operation, ty: Type, a: Value, b: Value, c: Value) -> Option<Value> {
        if !matches!(operation, Mad | Lerp) || !self.is_fast(ty) {
            return None;
        }
        let is_trivial = |factor| self.is_number(factor, 0.0) || self.is_number(factor, 1.0);
        match operation {
            Mad if is_trivial(a) || is_trivial(b) || self.is_number(c, 0.0) || (a.is_constant() && b.is_constant()) => {
                let product = self.multiply(a, b);
                Some(self.add(product, c))
            }
            Lerp if a == b || self.is_number(c, 0.0) => Some(a),
            Lerp if self.is_number(c, 1.0) => Some(b),
            _ => None,
        }
    }
}

/// The comparison that gives the same with its operands swapped.
fn mirrored(comparison: Operation) -> Operation {
    match comparison {
        Less => Greater,
        LessEqual => GreaterEqual,
        Greater => Less,
        GreaterEqual => LessEqual,
        symmetric => symmetric,
    }
}
