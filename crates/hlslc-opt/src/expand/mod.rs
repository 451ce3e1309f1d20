//! Expands the operations that a target lacks into simpler ones, splits lanes, and hands the rest to the target.

mod elementwise;
mod geometry;
mod packed;

use hlslc_ir::{Builder, Op, Value, Values};
use hlslc_lang::{Effect, Operation, Scalar, Type};
use smallvec::SmallVec;

use crate::Target;
use crate::rewrite::Pass;

/// The pass that lowers for a target.
pub struct Lower<'t>(&'t mut dyn Target);

impl<'t> Lower<'t> {
    pub fn new(target: &'t mut dyn Target) -> Lower<'t> {
        Lower(target)
    }
}

impl Pass for Lower<'_> {
    fn instruction(&mut self, b: &mut Builder<'_>, _: Value, op: Op, ty: Type, operands: &[Value]) -> Value {
        Expander { b, target: self.0 }.emit(op, ty, operands)
    }
}

/// The pass that expands only operations on constants, so that they fold.
pub struct Fold;

impl Pass for Fold {
    #[inline]
    fn instruction(&mut self, b: &mut Builder<'_>, _: Value, op: Op, ty: Type, operands: &[Value]) -> Value {
        fold(b, op, ty, operands)
    }
}

/// Like [`Builder::emit`], but also computes the intrinsics that only their expansions define.
#[inline]
pub fn fold(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Value {
    let value = b.emit(op, ty, operands);
    if let Op::Do(operation) = op
        && !value.is_constant()
        && operation.effect() == Effect::Pure
        && operands.iter().all(|operand| operand.is_constant())
    {
        return Expander { b, target: &mut Primitives }.expansion(operation, ty, operands).unwrap_or(value);
    }
    value
}

/// Keeps only what the builder can fold.
struct Primitives;

impl Target for Primitives {
    fn splits_lanes(&self) -> bool {
        false
    }

    fn keeps(&self, operation: Operation, _: &[Type]) -> bool {
        matches!(operation, Operation::Saturate | Operation::Abs | Operation::Mad | Operation::IsFinite)
    }
}

/// The commonest of the operations that have no expansion.
fn is_primitive(operation: Operation) -> bool {
    use Operation::*;
    matches!(operation, Add | Subtract | Multiply | Divide | And | Or | Select | Convert | Min | Max)
        || operation.is_comparison()
}

struct Expander<'a, 'b> {
    b: &'a mut Builder<'b>,
    target: &'a mut dyn Target,
}

impl Expander<'_, '_> {
    fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match op {
            Op::Compose | Op::Extract => self.b.emit(op, ty, operands),
            Op::Do(operation) => self.apply(operation, ty, operands),
            _ => self.hand_over(op, ty, operands),
        }
    }

    fn hand_over(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.target.lower(self.b, op, ty, operands).unwrap_or_else(|| self.b.emit(op, ty, operands))
    }

    fn apply(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        if operation.is_elementwise()
            && ty.is_numeric()
            && (ty.is_matrix() || (!ty.is_scalar() && self.target.splits_lanes()))
        {
            return self.apply_to_members(operation, ty, operands);
        }
        let is_constant = operation.effect() == Effect::Pure && operands.iter().all(|operand| operand.is_constant());
        if is_constant
            && let folded = fold(self.b, Op::Do(operation), ty, operands)
            && folded.is_constant()
        {
            return folded;
        }
        if is_primitive(operation) {
            return self.hand_over(Op::Do(operation), ty, operands);
        }
        let types: SmallVec<[Type; 9]> = operands.iter().map(|&operand| self.b.ty(operand)).collect();
        let expansion =
            if self.target.keeps(operation, &types) { None } else { self.expansion(operation, ty, operands) };
        expansion.unwrap_or_else(|| self.hand_over(Op::Do(operation), ty, operands))
    }

    fn apply_to_members(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        // What follows the value of these is an index, an offset or a mask.
        let shaped = if operation.effect() == Effect::Pure { operands.len() } else { 1 };
        let member_type = self.b.module.types.member(ty, 0);
        let members: Values = (0..self.b.module.types.member_count(ty))
            .map(|index| {
                let mut parts = Values::from_slice(operands);
                for part in &mut parts[..shaped] {
                    if self.b.body.op(*part).is_place() {
                        *part = self.b.access(*part, index);
                    } else if !self.b.ty(*part).is_scalar() {
                        *part = self.b.extract(*part, index);
                    }
                }
                self.apply(operation, member_type, &parts)
            })
            .collect();
        self.b.compose(ty, &members)
    }

    fn expansion(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        if operation.is_elementwise() {
            return self.elementwise(operation, ty, operands);
        }
        self.geometry(operation, ty, operands).or_else(|| self.packed(operation, ty, operands))
    }

    fn unary(&mut self, operation: Operation, operand: Value) -> Value {
        self.apply(operation, self.b.ty(operand), &[operand])
    }

    fn binary(&mut self, operation: Operation, left: Value, right: Value) -> Value {
        let ty = self.b.ty(left);
        self.apply(
            operation,
            if operation.is_comparison() { ty.with_element(Scalar::Bool) } else { ty },
            &[left, right],
        )
    }

    /// [`Expander::binary`] with a number on the right.
    fn with(&mut self, operation: Operation, left: Value, right: impl Into<f64>) -> Value {
        let right = self.number_like(left, right);
        self.binary(operation, left, right)
    }

    fn number_like(&mut self, value: Value, number: impl Into<f64>) -> Value {
        self.b.float(self.b.ty(value), number.into())
    }

    fn add(&mut self, left: Value, right: Value) -> Value {
        self.binary(Operation::Add, left, right)
    }

    fn subtract(&mut self, left: Value, right: Value) -> Value {
        self.binary(Operation::Subtract, left, right)
    }

    fn multiply(&mut self, left: Value, right: Value) -> Value {
        self.binary(Operation::Multiply, left, right)
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.apply(Operation::Select, self.b.ty(then), &[condition, then, otherwise])
    }

    fn cast(&mut self, operation: Operation, value: Value, scalar: Scalar) -> Value {
        self.apply(operation, self.b.ty(value).with_element(scalar), &[value])
    }

    fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.cast(Operation::Convert, value, scalar)
    }

    /// Combines values from left to right.
    fn reduce(&mut self, operation: Operation, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |total, &value| self.binary(operation, total, value))
    }
}
