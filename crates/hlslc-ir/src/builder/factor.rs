//! Rules that take a common part out of two instructions. They pay only if nothing else uses those.

use hlslc_lang::Operation::{self, *};
use hlslc_lang::{Effect, Scalar, Type};

use crate::{Builder, Op, Value, Values};

/// How deep a sum is searched for a factor.
const DEPTH: u32 = 4;

impl Builder<'_> {
    fn is_expendable(&self, value: Value) -> bool {
        value.is_instruction() && !self.body[value].is_shared && !self.body[value].precise
    }

    fn expendable(&self, value: Value, operation: Operation) -> Option<[Value; 2]> {
        self.operands_if(value, operation).filter(|_| self.is_expendable(value))
    }

    /// `c ? f(a, k) : f(b, k)` as `f(c ? a : b, k)`.
    pub(super) fn select_operand(
        &mut self,
        ty: Type,
        condition: Value,
        then: Value,
        otherwise: Value,
    ) -> Option<Value> {
        let op @ Op::Do(operation) = self.body.op(then) else { return None };
        let is_plain = operation.is_elementwise() && operation.effect() == Effect::Pure && operation != Select;
        if self.body.op(otherwise) != op || !is_plain || !self.is_expendable(then) || !self.is_expendable(otherwise) {
            return None;
        }
        let (mut operands, mut others) =
            (Values::from_slice(self.body.operands(then)), Values::from_slice(self.body.operands(otherwise)));
        if operation.is_commutative() && (operands[0] == others[1] || operands[1] == others[0]) {
            others.reverse();
        }
        let mut differences = (0..operands.len()).filter(|&index| operands[index] != others[index]);
        let index = differences.next().filter(|_| differences.next().is_none())?;
        // Drivers do better with a constant, such as a divisor, where it stands.
        if self.ty(operands[index]) != self.ty(others[index])
            || operands[index].is_constant()
            || others[index].is_constant()
        {
            return None;
        }
        operands[index] = self.select(condition, operands[index], others[index]);
        Some(self.apply(operation, ty, &operands))
    }

    /// `a * k + ... + b * k` as `(a + b) * k + ...`.
    pub(super) fn factor_sum(&mut self, ty: Type, left: Value, right: Value) -> Option<Value> {
        // The sum of two halves overflows too easily.
        if ty.element() != Scalar::F32 || !self.is_fast(ty) {
            return None;
        }
        [(left, right), (right, left)].into_iter().find_map(|(sum, product)| {
            let factors = self.expendable(product, Multiply)?;
            self.add_product(sum, factors, DEPTH)
        })
    }

    fn add_product(&mut self, sum: Value, [a, b]: [Value; 2], depth: u32) -> Option<Value> {
        if let Some([c, d]) = self.expendable(sum, Multiply) {
            let pairs = [(b, a, d, c), (b, a, c, d), (a, b, d, c), (a, b, c, d)];
            let (factor, one, _, other) = pairs.into_iter().find(|(factor, _, same, _)| factor == same)?;
            let total = self.as_part(|builder| builder.add(one, other));
            return Some(self.multiply(total, factor));
        }
        let ([left, right], depth) = (self.expendable(sum, Add)?, depth.checked_sub(1)?);
        [(right, left), (left, right)].into_iter().find_map(|(searched, rest)| {
            let joined = self.as_part(|builder| builder.add_product(searched, [a, b], depth))?;
            Some(self.add(rest, joined))
        })
    }

    /// Builds what only the next instruction uses.
    fn as_part<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let is_shared = std::mem::replace(&mut self.is_shared, false);
        let result = build(self);
        self.is_shared = is_shared;
        result
    }
}
