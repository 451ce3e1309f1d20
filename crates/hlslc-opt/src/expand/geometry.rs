//! The definitions of intrinsics on whole vectors and matrices.

use hlslc_ir::{Value, Values};
use hlslc_lang::Operation::{self, *};
use hlslc_lang::{Scalar, Shape, Type};

use super::Expander;

impl Expander<'_, '_> {
    pub(super) fn geometry(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        Some(match (operation, operands) {
            (All | Any, &[x]) => {
                let truths = self.convert(x, Scalar::Bool);
                let lanes = self.b.lanes(truths);
                self.reduce(if operation == All { And } else { Or }, &lanes)
            }
            (QuadAll | QuadAny, &[truth]) => {
                let mut votes = Values::from_elem(truth, 1);
                votes.extend(
                    [QuadReadAcrossX, QuadReadAcrossY, QuadReadAcrossDiagonal].map(|read| self.unary(read, truth)),
                );
                self.reduce(if operation == QuadAll { And } else { Or }, &votes)
            }
            (Dot, &[x, y]) => {
                let (x, y) = (self.b.lanes(x), self.b.lanes(y));
                self.sum_of_products(&x, &y)
            }
            (Length, &[x]) if self.b.ty(x).lanes() == 1 => {
                let only = self.b.lane(x, 0);
                self.unary(Abs, only)
            }
            (Length, &[x]) => {
                let square = self.dot(x, x);
                self.unary(Sqrt, square)
            }
            (Distance, &[x, y]) => {
                let between = self.subtract(x, y);
                self.apply(Length, ty, &[between])
            }
            (Normalize, &[x]) => {
                let square = self.dot(x, x);
                let inverse = self.unary(Rsqrt, square);
                self.scale(x, inverse)
            }
            (Cross, &[x, y]) => {
                let (x, y) = (self.b.lanes(x), self.b.lanes(y));
                let lanes = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.minor([x[i], x[j]], [y[i], y[j]]));
                self.b.compose(ty, &lanes)
            }
            (Dst, &[x, y]) => {
                let (x, y) = (self.b.lanes(x), self.b.lanes(y));
                let lanes = [self.number_like(x[0], 1), self.multiply(x[1], y[1]), x[2], y[3]];
                self.b.compose(ty, &lanes)
            }
            (FaceForward, &[normal, incident, reference]) => {
                let facing = self.dot(incident, reference);
                let (is_front, flipped) = (self.with(Less, facing, 0), self.unary(Negate, normal));
                self.select(is_front, normal, flipped)
            }
            (Reflect, &[incident, normal]) => {
                let along = self.dot(incident, normal);
                let twice = self.with(Multiply, along, 2);
                let turn = self.scale(normal, twice);
                self.subtract(incident, turn)
            }
            (Refract, &[incident, normal, ratio]) => self.refract(incident, normal, ratio),
            (Lit, &[diffuse, half_angle, power]) => self.lighting(ty, diffuse, half_angle, power),
            (Determinant, &[matrix]) => {
                let rows: Vec<Values> = self.b.members(matrix).into_iter().map(|row| self.b.lanes(row)).collect();
                self.determinant(&rows)
            }
            (Transpose, &[matrix]) => {
                let Shape::Matrix { rows, columns } = ty.shape() else { return Some(matrix) };
                self.b.map_lanes(ty, |b, lane| b.lane(matrix, lane % columns * rows + lane / columns))
            }
            (MatrixMultiply, &[left, right]) => self.matrix_product(ty, left, right),
            _ => return None,
        })
    }

    fn dot(&mut self, x: Value, y: Value) -> Value {
        self.apply(Dot, Type::scalar(self.b.ty(x).element()), &[x, y])
    }

    fn scale(&mut self, vector: Value, factor: Value) -> Value {
        let factors = self.b.splat(self.b.ty(vector), factor);
        self.multiply(vector, factors)
    }

    pub(super) fn sum_of_products(&mut self, x: &[Value], y: &[Value]) -> Value {
        let first = self.multiply(x[0], y[0]);
        x.iter().zip(y).skip(1).fold(first, |sum, (&x, &y)| self.apply(Mad, self.b.ty(sum), &[x, y, sum]))
    }

    /// The determinant of two rows of two.
    fn minor(&mut self, upper: [Value; 2], lower: [Value; 2]) -> Value {
        let (falling, rising) = (self.multiply(upper[0], lower[1]), self.multiply(upper[1], lower[0]));
        self.subtract(falling, rising)
    }

    /// Expands along the first row. Value numbering shares the minors.
    fn determinant(&mut self, rows: &[Values]) -> Value {
        let [first, rest @ ..] = rows else { return Value::NONE };
        let mut total = first[0];
        for (column, &factor) in first.iter().enumerate().filter(|_| !rest.is_empty()) {
            let without = |row: &Values| {
                row.iter().enumerate().filter(|(other, _)| *other != column).map(|(_, &lane)| lane).collect()
            };
            let minor = self.determinant(&rest.iter().map(without).collect::<Vec<Values>>());
            let term = self.multiply(factor, minor);
            total =
                if column == 0 { term } else { self.binary(if column % 2 == 0 { Add } else { Subtract }, total, term) };
        }
        total
    }

    fn matrix_product(&mut self, ty: Type, left: Value, right: Value) -> Value {
        let (rows, inner) = match self.b.ty(left).shape() {
            Shape::Matrix { rows, columns } => (rows as usize, columns as usize),
            vector => (1, vector.lanes() as usize),
        };
        let (left, right) = (self.b.lanes(left), self.b.lanes(right));
        let columns = right.len() / inner;
        let lanes: Values = (0..rows * columns)
            .map(|lane| {
                let column: Values = right.iter().copied().skip(lane % columns).step_by(columns).collect();
                self.sum_of_products(&left[lane / columns * inner..][..inner], &column)
            })
            .collect();
        self.b.join_lanes(ty, &lanes)
    }

    /// Snell's law. Total internal reflection gives zero.
    fn refract(&mut self, incident: Value, normal: Value, ratio: Value) -> Value {
        let ratio = self.b.lane(ratio, 0);
        let ratio = self.convert(ratio, self.b.ty(incident).element());
        let (cosine, one) = (self.dot(incident, normal), self.number_like(ratio, 1));
        let (cosine_squared, ratio_squared) = (self.multiply(cosine, cosine), self.multiply(ratio, ratio));
        let sine_squared = self.subtract(one, cosine_squared);
        let bent_sine_squared = self.multiply(ratio_squared, sine_squared);
        let bent_cosine_squared = self.subtract(one, bent_sine_squared);
        let (bent_cosine, scaled_cosine) = (self.unary(Sqrt, bent_cosine_squared), self.multiply(ratio, cosine));
        let depth = self.add(scaled_cosine, bent_cosine);
        let (straight, turn) = (self.scale(incident, ratio), self.scale(normal, depth));
        let (refracted, zero) = (self.subtract(straight, turn), self.number_like(incident, 0));
        let passes = self.with(GreaterEqual, bent_cosine_squared, 0);
        self.select(passes, refracted, zero)
    }

    fn lighting(&mut self, ty: Type, diffuse: Value, half_angle: Value, power: Value) -> Value {
        let (zero, one) = (self.number_like(diffuse, 0), self.number_like(diffuse, 1));
        let (is_unlit, is_averted) = (self.with(Less, diffuse, 0), self.with(Less, half_angle, 0));
        let (is_dull, specular) = (self.binary(Or, is_unlit, is_averted), self.binary(Pow, half_angle, power));
        let lanes = [one, self.select(is_unlit, zero, diffuse), self.select(is_dull, zero, specular), one];
        self.b.compose(ty, &lanes)
    }
}
