//! What the enclosing branches have shown about conditions and integers.

use hlslc_lang::Operation::{self, *};
use hlslc_lang::Type;

use super::numbering::contents_key;
use crate::{Builder, Op, Value};

/// How many `&&`, `||` and `!` deep a condition is taken apart.
const DEPTH: u32 = 4;

/// The comparison that gives the other answer, on anything but NaN.
pub(super) fn opposite(comparison: Operation) -> Option<Operation> {
    Some(match comparison {
        Equal => NotEqual,
        NotEqual => Equal,
        Less => GreaterEqual,
        LessEqual => Greater,
        Greater => LessEqual,
        GreaterEqual => Less,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Notes the value of a condition, until the current arm ends.
    pub(super) fn assume(&mut self, condition: Value, truth: bool) {
        self.assume_within(condition, truth, if self.simplifies { DEPTH } else { 0 });
    }

    fn assume_within(&mut self, condition: Value, truth: bool, depth: u32) {
        let constant = self.bool(truth);
        self.assume_equal(condition, constant);
        if depth == 0 || !condition.is_instruction() {
            return;
        }
        match (self.body[condition].op, self.body.operands(condition), truth) {
            (Op::Do(Not), &[inverse], _) => self.assume_within(inverse, !truth, depth - 1),
            (Op::Do(And), &[one, other], true) | (Op::Do(Or), &[one, other], false) => {
                self.assume_within(one, truth, depth - 1);
                self.assume_within(other, truth, depth - 1);
            }
            (Op::Do(Equal), &[value, number], true) | (Op::Do(NotEqual), &[value, number], false)
                if self.as_scalar(number).is_some_and(|number| number.scalar.is_integer()) =>
            {
                self.assume_equal(value, number)
            }
            _ => {}
        }
    }

    pub(super) fn assume_equal(&mut self, value: Value, constant: Value) {
        if value.is_instruction() {
            self.work.numbering.insert(contents_key(value, 0), constant);
        }
    }

    /// The constant that the enclosing branches have shown a value to be, or else the value.
    pub fn known(&self, value: Value) -> Value {
        let constant = value.is_instruction().then(|| self.work.numbering.find(contents_key(value, 0), |_| true));
        constant.flatten().unwrap_or(value)
    }

    /// The value of a condition that is constant, or that an enclosing `if` has tested. An undefined one is false.
    pub fn known_truth(&self, condition: Value) -> Option<bool> {
        let condition = self.known(condition);
        condition.is_constant().then(|| self.as_bool(condition) == Some(true))
    }

    /// A scalar truth as a constant, if it is known here.
    pub(super) fn decided(&self, value: Value) -> Option<Value> {
        let is_truth = value.is_instruction() && self.body[value].ty == Type::BOOL;
        is_truth.then(|| self.known(value)).filter(|known| known.is_constant())
    }

    /// The answer to a scalar comparison whose opposite has been tested.
    pub(super) fn decided_by_opposite(&mut self, comparison: Operation, left: Value, right: Value) -> Option<Value> {
        let tested = self.twin(Op::Do(self.exact_opposite(comparison, left)?), Type::BOOL, &[left, right])?;
        self.known_truth(tested).map(|truth| self.bool(!truth))
    }

    /// Only `==` and `!=` are each other's opposites on NaN.
    pub(super) fn exact_opposite(&self, comparison: Operation, operand: Value) -> Option<Operation> {
        opposite(comparison)
            .filter(|_| !self.ty(operand).element().is_float() || matches!(comparison, Equal | NotEqual))
    }
}
