//! The definitions of elementwise intrinsics in terms of simpler ones.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use hlslc_ir::Value;
use hlslc_lang::Operation::{self, *};
use hlslc_lang::{Scalar, Type};

use super::Expander;

const EXPONENT_BITS: u32 = 0x7f80_0000;

impl Expander<'_, '_> {
    pub(super) fn elementwise(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        match *operands {
            [x] => self.of_one(operation, ty, x),
            [x, y] => self.of_two(operation, x, y),
            [x, y, z] => self.of_three(operation, x, y, z),
            _ => None,
        }
    }

    fn of_one(&mut self, operation: Operation, ty: Type, x: Value) -> Option<Value> {
        Some(match operation {
            Abs if ty.element().is_signed() => {
                let negated = self.unary(Negate, x);
                self.binary(Max, x, negated)
            }
            Degrees => self.with(Multiply, x, 180.0 / PI),
            Radians => self.with(Multiply, x, PI / 180.0),
            Exp => {
                let power = self.with(Multiply, x, LOG2_E);
                self.unary(Exp2, power)
            }
            Log | Log10 => {
                let binary = self.unary(Log2, x);
                self.with(Multiply, binary, if operation == Log { LN_2 } else { LOG10_2 })
            }
            Rcp => {
                let one = self.number_like(x, 1);
                self.binary(Divide, one, x)
            }
            Saturate => {
                let operands = [x, self.number_like(x, 0), self.number_like(x, 1)];
                self.apply(Clamp, ty, &operands)
            }
            Sign => {
                let [above, below] = [Greater, Less].map(|comparison| {
                    let holds = self.with(comparison, x, 0);
                    self.convert(holds, ty.element())
                });
                self.subtract(above, below)
            }
            Ddx => self.unary(DdxCoarse, x),
            Ddy => self.unary(DdyCoarse, x),
            Fwidth => {
                let [across, down] = [Ddx, Ddy].map(|derivative| {
                    let slope = self.unary(derivative, x);
                    self.unary(Abs, slope)
                });
                self.add(across, down)
            }
            IsFinite => {
                let [is_nan, is_infinite] = [IsNan, IsInf].map(|test| self.apply(test, ty, &[x]));
                let is_special = self.binary(Or, is_nan, is_infinite);
                self.unary(Not, is_special)
            }
            IsNormal => self.is_normal(x),
            Mantissa | Exponent => self.split_float(operation, x),
            _ => return None,
        })
    }

    fn of_two(&mut self, operation: Operation, x: Value, y: Value) -> Option<Value> {
        Some(match operation {
            Atan2 => self.angle(x, y),
            Fmod => {
                let quotient = self.binary(Divide, x, y);
                let size = self.unary(Abs, quotient);
                let fraction = self.unary(Frac, size);
                let (is_positive, negated) = (self.with(GreaterEqual, quotient, 0), self.unary(Negate, fraction));
                let signed = self.select(is_positive, fraction, negated);
                self.multiply(signed, y)
            }
            Ldexp => {
                let scale = self.unary(Exp2, y);
                self.multiply(x, scale)
            }
            Pow if self.b.module.constants.as_splat(y).is_some_and(|power| power.to_float() == 2.0) => {
                self.multiply(x, x)
            }
            Pow => {
                let logarithm = self.unary(Log2, x);
                let scaled = self.multiply(logarithm, y);
                self.unary(Exp2, scaled)
            }
            Step => {
                let (is_below, zero, one) = (self.binary(Less, y, x), self.number_like(x, 0), self.number_like(x, 1));
                self.select(is_below, zero, one)
            }
            _ => return None,
        })
    }

    fn of_three(&mut self, operation: Operation, x: Value, y: Value, z: Value) -> Option<Value> {
        Some(match operation {
            Clamp => {
                let raised = self.binary(Max, x, y);
                self.binary(Min, raised, z)
            }
            Mad => {
                let product = self.multiply(x, y);
                self.add(product, z)
            }
            Lerp => {
                let span = self.subtract(y, x);
                let step = self.multiply(span, z);
                self.add(step, x)
            }
            SmoothStep => {
                let (offset, span) = (self.subtract(z, x), self.subtract(y, x));
                let ratio = self.binary(Divide, offset, span);
                let t = self.unary(Saturate, ratio);
                let (twice, three) = (self.with(Multiply, t, 2), self.number_like(t, 3));
                let (square, rest) = (self.multiply(t, t), self.subtract(three, twice));
                self.multiply(square, rest)
            }
            _ => return None,
        })
    }

    /// `atan2`: the arctangent of the slope, turned by half a circle on the left, and straight up or down on the axis.
    fn angle(&mut self, y: Value, x: Value) -> Value {
        let slope = self.binary(Divide, y, x);
        let right = self.unary(Atan, slope);
        let is_below = self.with(Less, y, 0);
        let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
            let (down, up) = (self.number_like(y, -turn), self.number_like(y, turn));
            self.select(is_below, down, up)
        });
        let (is_left, left) = (self.with(Less, x, 0), self.add(right, half_turn));
        let (is_upright, sloped) = (self.with(Equal, x, 0), self.select(is_left, left, right));
        self.select(is_upright, quarter_turn, sloped)
    }

    fn is_normal(&mut self, x: Value) -> Value {
        let (x, word, mask) = match self.b.ty(x).element() {
            Scalar::F16 => (x, Scalar::U16, 0x7c00),
            _ => (self.convert(x, Scalar::F32), Scalar::U32, EXPONENT_BITS),
        };
        let bits = self.cast(Bitcast, x, word);
        let exponent = self.with(And, bits, mask);
        let (is_not_tiny, is_finite) = (self.with(NotEqual, exponent, 0), self.with(NotEqual, exponent, mask));
        self.binary(And, is_not_tiny, is_finite)
    }

    /// The halves of `frexp`. As in DXC, the mantissa is in 0.5..1 whatever the sign, and zero gives zeros.
    fn split_float(&mut self, half: Operation, x: Value) -> Value {
        let wide = self.convert(x, Scalar::F32);
        let bits = self.cast(Bitcast, wide, Scalar::I32);
        let part = if half == Mantissa {
            let fraction = self.with(And, bits, 0x007f_ffff);
            let scaled = self.with(Or, fraction, 0.5f32.to_bits());
            self.cast(Bitcast, scaled, Scalar::F32)
        } else {
            let field = self.with(And, bits, EXPONENT_BITS);
            let biased = self.with(ShiftRight, field, 23);
            let exponent = self.with(Subtract, biased, 126);
            self.convert(exponent, Scalar::F32)
        };
        let (is_zero, zero) = (self.with(Equal, wide, 0), self.number_like(wide, 0));
        let part = self.select(is_zero, zero, part);
        self.convert(part, self.b.ty(x).element())
    }
}
