//! Short ways to make constants and common operations.

use hlslc_lang::{Constant, Operation, Scalar, Type};

use crate::{Builder, Op, Value, Values};

macro_rules! binary {
    ($($method:ident $operation:ident,)*) => {$(
        pub fn $method(&mut self, left: Value, right: Value) -> Value {
            self.binary(Operation::$operation, left, right)
        }
    )*};
}

impl Builder<'_> {
    #[inline]
    pub fn constant(&mut self, constant: Constant) -> Value {
        self.module.constants.scalar(constant)
    }

    #[inline]
    pub fn u32(&mut self, number: u32) -> Value {
        self.constant(Constant { scalar: Scalar::U32, bits: number.into() })
    }

    #[inline]
    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(Constant::bool(truth))
    }

    /// A number in every lane of a numeric type.
    pub fn int(&mut self, ty: Type, number: i64) -> Value {
        let scalar = self.constant(Constant::from_int(ty.element(), number));
        self.splat(ty, scalar)
    }

    /// A number in every lane of a numeric type.
    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        let scalar = self.constant(Constant::from_float(ty.element(), number));
        self.splat(ty, scalar)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.module.constants.undefined(ty)
    }

    /// Zero in every scalar of any type. Objects in it are undefined.
    pub fn zero(&mut self, ty: Type) -> Value {
        if ty.is_numeric() {
            return self.int(ty, 0);
        }
        if !self.module.types.is_aggregate(ty) {
            return self.undefined(ty);
        }
        let members: Values = (0..self.module.types.member_count(ty))
            .map(|index| self.zero(self.module.types.member(ty, index)))
            .collect();
        self.compose(ty, &members)
    }

    pub fn variable(&mut self, ty: Type) -> Value {
        self.emit(Op::Variable, ty, &[])
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(&mut self, operation: Operation, operand: Value) -> Value {
        self.apply(operation, self.ty(operand), &[operand])
    }

    /// A comparison, or an operation whose result has the type of its operands.
    pub fn binary(&mut self, operation: Operation, left: Value, right: Value) -> Value {
        let ty = self.ty(left);
        self.apply(
            operation,
            if operation.is_comparison() { ty.with_element(Scalar::Bool) } else { ty },
            &[left, right],
        )
    }

    /// [`Builder::binary`] with an integer on the right.
    pub fn binary_with(&mut self, operation: Operation, left: Value, right: i64) -> Value {
        let right = self.int(self.ty(left), right);
        self.binary(operation, left, right)
    }

    binary! { add Add, subtract Subtract, multiply Multiply, divide Divide, and And, or Or, }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.apply(Operation::Select, self.ty(then), &[condition, then, otherwise])
    }

    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.apply(Operation::Convert, self.ty(value).with_element(scalar), &[value])
    }

    pub fn bitcast(&mut self, value: Value, scalar: Scalar) -> Value {
        self.apply(Operation::Bitcast, self.ty(value).with_element(scalar), &[value])
    }
}
