//! Unary, binary, assignment and conditional operators.

use super::rank::{common_scalar, common_shape};
use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{ExprId, ExprKind};
use hlslc_lang::{Constant, LanguageVersion, Object, Operation, Scalar, Type};
use hlslc_source::Location;
use hlslc_syntax::{BinaryOperator as B, Expression, Id, Result, UnaryOperator as U};

fn operation(operator: B) -> Operation {
    match operator {
        B::Multiply => Operation::Multiply,
        B::Divide => Operation::Divide,
        B::Remainder => Operation::Remainder,
        B::Add => Operation::Add,
        B::Subtract => Operation::Subtract,
        B::ShiftLeft => Operation::ShiftLeft,
        B::ShiftRight => Operation::ShiftRight,
        B::Less => Operation::Less,
        B::Greater => Operation::Greater,
        B::LessEqual => Operation::LessEqual,
        B::GreaterEqual => Operation::GreaterEqual,
        B::Equal => Operation::Equal,
        B::NotEqual => Operation::NotEqual,
        B::BitAnd | B::And => Operation::And,
        B::BitXor => Operation::Xor,
        B::BitOr | B::Or => Operation::Or,
    }
}

fn is_bitwise(operator: B) -> bool {
    matches!(operator, B::BitAnd | B::BitOr | B::BitXor)
}

fn is_shift(operator: B) -> bool {
    matches!(operator, B::ShiftLeft | B::ShiftRight)
}

/// The element type in which `operator` works.
fn working_scalar(operator: B, left: Scalar, right: Scalar) -> Scalar {
    let common = match (left, right) {
        _ if matches!(operator, B::And | B::Or) => return Scalar::Bool,
        _ if !is_shift(operator) => common_scalar(left, right),
        (Scalar::LiteralInt, Scalar::LiteralInt | Scalar::U32) => right,
        (Scalar::LiteralInt, _) => Scalar::I32,
        _ => left,
    };
    let keeps_bool = is_bitwise(operator) || matches!(operator, B::Equal | B::NotEqual);
    if common == Scalar::Bool && !keeps_bool { Scalar::I32 } else { common }
}

impl Checker<'_> {
    /// The numeric type that an operator sees in `value`.
    fn operand_type(
        &mut self,
        value: ExprId,
        operator: &'static str,
        needs_integer: bool,
        location: Location,
    ) -> Result<Type> {
        let own = self.type_of(value);
        let ty = self.arithmetic_type(own);
        if !ty.is_numeric() || ty != own && self.is_scoped_enum(own) || needs_integer && ty.element().is_float() {
            return self.fail(location, Message::OperandType(operator, own));
        }
        Ok(if ty != own && self.is_unsigned_enum(own) { Type::I32 } else { ty })
    }

    pub(super) fn unary(&mut self, operator: U, operand: Id<Expression>, location: Location) -> Result<ExprId> {
        let operand = self.expression(operand)?;
        if let Some(call) = self.operator_call(operator.spelling(), &[operand], location) {
            return call;
        }
        let ty = self.operand_type(operand, operator.spelling(), operator == U::Complement, location)?;
        let number = if ty.element() == Scalar::Bool { ty.with_element(Scalar::I32) } else { ty };
        let (operation, ty) = match operator {
            U::Plus => return Ok(self.converted(operand, number)),
            U::Minus => (Operation::Negate, number),
            U::Complement => (Operation::Not, number),
            U::Not => (Operation::Not, ty.with_element(Scalar::Bool)),
            _ => return self.increment(operator, operand, location),
        };
        let operand = self.converted(operand, ty);
        Ok(self.add_operation(operation, &[operand], ty, location))
    }

    fn increment(&mut self, operator: U, target: ExprId, location: Location) -> Result<ExprId> {
        let ty = self.type_of(target);
        if !ty.is_numeric() || ty.element() == Scalar::Bool {
            return self.fail(location, Message::OperandType(operator.spelling(), ty));
        }
        self.require_writable(target, location)?;
        let one = self.add_constant(Constant::from_int(ty.element(), 1), location);
        let value = self.converted(one, ty);
        let operation =
            if matches!(operator, U::PreIncrement | U::PostIncrement) { Operation::Add } else { Operation::Subtract };
        let is_postfix = matches!(operator, U::PostIncrement | U::PostDecrement);
        Ok(self.add(ExprKind::Update { operation, target, value, is_postfix }, ty, location))
    }

    pub(super) fn binary(
        &mut self,
        operator: B,
        left: Id<Expression>,
        right: Id<Expression>,
        location: Location,
    ) -> Result<ExprId> {
        let mut left = self.expression(left)?;
        let short_circuits = matches!(operator, B::And | B::Or) && !self.is_before(LanguageVersion::V2021);
        let mut right =
            if short_circuits { self.guarded(right, left, operator == B::And)? } else { self.expression(right)? };
        if let Some(call) = self.operator_call(operator.spelling(), &[left, right], location) {
            return call;
        }
        let operation = operation(operator);
        let own = self.type_of(left);
        if operation.is_comparison() && own == self.type_of(right) && !own.is_numeric() {
            let number = self.arithmetic_type(own);
            (left, right) = (self.converted(left, number), self.converted(right, number));
        }
        let (scalar, [left_type, right_type]) = self.working_types(operator, left, right, location)?;
        if short_circuits {
            return self.short_circuit(operator, left, right, location);
        }
        let Some(shape) = common_shape(left_type.shape(), right_type.shape()) else {
            return self.fail(location, Message::OperandShapes(operator.spelling(), left_type, right_type));
        };
        let ty = Type::numeric(scalar, shape);
        let keeps_enum = !own.is_numeric() && !self.type_of(right).is_numeric();
        let left = self.convert(left, ty)?;
        let right = if is_shift(operator) { self.converted(right, ty) } else { self.convert(right, ty)? };
        if operation.is_comparison() {
            return Ok(self.add_operation(operation, &[left, right], ty.with_element(Scalar::Bool), location));
        }
        // Unlike in C++, `flag | flag` is still of the enum's type.
        let result = self.add_operation(operation, &[left, right], ty, location);
        Ok(if keeps_enum && scalar != Scalar::Bool { self.converted(result, own) } else { result })
    }

    /// The element type in which `operator` works, and the types that it sees.
    fn working_types(
        &mut self,
        operator: B,
        left: ExprId,
        right: ExprId,
        location: Location,
    ) -> Result<(Scalar, [Type; 2])> {
        let needs_integer = is_bitwise(operator) || is_shift(operator);
        let left = self.operand_type(left, operator.spelling(), needs_integer, location)?;
        let right = self.operand_type(right, operator.spelling(), needs_integer, location)?;
        if is_shift(operator) {
            self.lint_shift(left, right, location);
        }
        let scalar = working_scalar(operator, left.element(), right.element());
        match (operator, scalar.plain()) {
            (B::Divide | B::Remainder, Scalar::MinInt) | (B::Remainder, Scalar::F64) => {
                self.fail(location, Message::OperandType(operator.spelling(), Type::scalar(scalar)))
            }
            _ => Ok((scalar, [left, right])),
        }
    }

    fn short_circuit(&mut self, operator: B, left: ExprId, right: ExprId, location: Location) -> Result<ExprId> {
        if [left, right].iter().any(|&operand| !self.arithmetic_type(self.type_of(operand)).is_scalar()) {
            let function = if operator == B::And { "and" } else { "or" };
            return self.fail(location, Message::ShortCircuitOnVectors(operator.spelling(), function));
        }
        let (condition, right) = (self.converted(left, Type::BOOL), self.converted(right, Type::BOOL));
        let decided = self.add_constant(Constant::bool(operator == B::Or), location);
        let (then, otherwise) = if operator == B::And { (right, decided) } else { (decided, right) };
        Ok(self.add_conditional(condition, then, otherwise, location))
    }

    /// Folds only to a constant: any other arm would become something that can be assigned to.
    fn add_conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, location: Location) -> ExprId {
        match self.as_folded(condition).map(|value| if value.is_zero() { otherwise } else { then }) {
            Some(chosen) if self.as_folded(chosen).is_some() => chosen,
            _ => self.add(ExprKind::Conditional { condition, then, otherwise }, self.type_of(then), location),
        }
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<B>,
        target: Id<Expression>,
        value: Id<Expression>,
        location: Location,
    ) -> Result<ExprId> {
        let (target, value) = (self.expression(target)?, self.expression(value)?);
        self.require_writable(target, location)?;
        let ty = self.type_of(target);
        let Some(operator) = operator else {
            self.require_copyable(ty, location)?;
            let value = self.convert(value, ty)?;
            return Ok(self.add(ExprKind::Assign { target, value }, ty, location));
        };
        let (scalar, [own, _]) = self.working_types(operator, target, value, location)?;
        if own.element() == Scalar::Bool && !is_bitwise(operator) {
            return self.fail(location, Message::OperandType(operator.spelling(), ty));
        }
        let working = own.with_element(scalar);
        let is_count = is_shift(operator) && self.conversion_cost(self.type_of(value), working).is_some();
        let value = if is_count { self.converted(value, working) } else { self.convert(value, working)? };
        Ok(self.add(
            ExprKind::Update { operation: operation(operator), target, value, is_postfix: false },
            ty,
            location,
        ))
    }

    pub(super) fn conditional(
        &mut self,
        condition: Id<Expression>,
        then: Id<Expression>,
        otherwise: Id<Expression>,
        location: Location,
    ) -> Result<ExprId> {
        let condition = self.expression(condition)?;
        let (then, otherwise) = (self.guarded(then, condition, true)?, self.guarded(otherwise, condition, false)?);
        let chooser = self.operand_type(condition, "?:", false, location)?;
        let mut ty = self.arm_type(then, otherwise, location)?;
        let selects = self.is_before(LanguageVersion::V2021) && self.arithmetic_type(ty).is_numeric();
        if !selects && !chooser.is_scalar() {
            return self.fail(self.location_of(condition), Message::ShortCircuitOnVectors("?:", "select"));
        }
        let mut truth = Type::BOOL;
        if !chooser.is_scalar() {
            let arms = self.arithmetic_type(ty);
            let shape = common_shape(arms.shape(), chooser.shape());
            let shape = shape.ok_or_else(|| self.report(location, Message::OperandShapes("?:", chooser, ty)))?;
            (ty, truth) = (Type::numeric(arms.element(), shape), Type::numeric(Scalar::Bool, shape));
        }
        let operands = [self.convert(condition, truth)?, self.convert(then, ty)?, self.convert(otherwise, ty)?];
        Ok(match selects && ty.is_numeric() {
            true => self.add_operation(Operation::Select, &operands, ty, location),
            false => self.add_conditional(operands[0], operands[1], operands[2], location),
        })
    }

    /// The type that both arms of a `?:` convert to.
    fn arm_type(&mut self, then: ExprId, otherwise: ExprId, location: Location) -> Result<Type> {
        let (first, second) = (self.type_of(then), self.type_of(otherwise));
        let (left, right) = (self.arithmetic_type(first), self.arithmetic_type(second));
        let is_heap = |ty| matches!(self.as_object(ty), Some(Object::Heap { .. }));
        let common = if first == second {
            Some(first)
        } else if left.is_numeric() && right.is_numeric() {
            let shape = common_shape(left.shape(), right.shape());
            let scalar = match (left.element(), right.element()) {
                (Scalar::Half32, other) | (other, Scalar::Half32) if other.plain() == Scalar::MinFloat => {
                    Scalar::Half32
                }
                (left, right) => common_scalar(left, right),
            };
            shape.map(|shape| Type::numeric(scalar, shape))
        } else {
            let takes = |to, from| !is_heap(to) && self.conversion_cost(from, to).is_some();
            [(first, second), (second, first)].into_iter().find(|&(to, from)| takes(to, from)).map(|(to, _)| to)
        };
        common.ok_or_else(|| self.report(location, Message::OperandShapes("?:", first, second)))
    }
}
