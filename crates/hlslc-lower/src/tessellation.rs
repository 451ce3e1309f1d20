//! The `Process*TessFactors*` intrinsics, which round factors as the tessellator will.

use hlslc_ir::{Builder, Value, Values};
use hlslc_lang::{Operation, Partitioning, Scalar, TessFactors, Type};
use hlslc_sema::tree::ExprId;

use crate::function::Lowerer;
use crate::messages;

/// With fractional odd partitioning, an inside factor below this leaves no room for a ring of triangles.
const LEAST_RING: f64 = 3.0;

struct Tessellator<'a, 'b> {
    b: &'a mut Builder<'b>,
    partitioning: Partitioning,
}

impl Lowerer<'_, '_> {
    pub fn process_tessellation_factors(&mut self, kind: TessFactors, operands: &[ExprId]) -> Value {
        let Some(partitioning) = self.unit.partitioning else {
            self.b.error(messages::NO_PARTITIONING);
            return Value::NONE;
        };
        let (edges, scale) = (self.value(operands[0]), self.value(operands[1]));
        let mut tessellator = Tessellator { b: &mut self.b, partitioning };
        let results = match kind {
            TessFactors::Isoline => [edges, scale].iter().map(|&raw| tessellator.limit_and_round(raw)).collect(),
            _ => tessellator.patch(kind, edges, scale),
        };
        for (index, result) in results.into_iter().enumerate() {
            self.write_out(operands, 2 + index, result);
        }
        Value::NONE
    }
}

impl Tessellator<'_, '_> {
    /// Gives the rounded edge factors, and the rounded and the unrounded inside factors.
    fn patch(&mut self, kind: TessFactors, raw_edges: Value, scale: Value) -> Values {
        use TessFactors::*;
        let combine = match kind {
            TriangleMin | QuadMin | Quad2DMin => Operation::Min,
            TriangleMax | QuadMax | Quad2DMax => Operation::Max,
            _ => Operation::Add,
        };
        let edges = self.with_number(Operation::Max, raw_edges, 1.0);
        let edges = self.b.lanes(edges);
        let axes = if matches!(kind, Quad2DAverage | Quad2DMin | Quad2DMax) { 2 } else { 1 };
        let ty = Type::with_lanes(Scalar::F32, axes);
        let groups: Vec<&[Value]> = edges.chunks(edges.len() / axes as usize).collect();
        let (inside, average) = (self.reduce(combine, &groups, ty), self.reduce(Operation::Add, &groups, ty));
        let scale = self.b.map_lanes(ty, |b, lane| b.lane(scale, lane));
        let scale = self.b.unary(Operation::Saturate, scale);
        let scaled = self.b.multiply(inside, scale);
        let mut unrounded = self.limit(scaled);
        if self.partitioning == Partitioning::FractionalOdd {
            let average = self.limit(average);
            unrounded = self.raise_small(unrounded, average);
            if axes == 2 {
                let (u, v) = (self.b.lane(unrounded, 0), self.b.lane(unrounded, 1));
                let greater = self.b.binary(Operation::Max, u, v);
                let greater = self.b.splat(ty, greater);
                unrounded = self.raise_small(unrounded, greater);
            }
        }
        Values::from_slice(&[self.limit_and_round(raw_edges), self.round(unrounded), unrounded])
    }

    /// The least, greatest or (for `Add`) mean of each group, as one lane each.
    fn reduce(&mut self, combine: Operation, groups: &[&[Value]], ty: Type) -> Value {
        let total = self.b.map_lanes(ty, |b, lane| {
            let group = groups[lane as usize];
            group[1..].iter().fold(group[0], |total, &edge| b.binary(combine, total, edge))
        });
        if combine == Operation::Add {
            self.with_number(Operation::Divide, total, groups[0].len() as f64)
        } else {
            total
        }
    }

    fn raise_small(&mut self, factor: Value, substitute: Value) -> Value {
        let is_small = self.with_number(Operation::Less, factor, LEAST_RING);
        let substitute = self.with_number(Operation::Min, substitute, LEAST_RING);
        self.b.select(is_small, substitute, factor)
    }

    fn limit_and_round(&mut self, factor: Value) -> Value {
        let limited = self.limit(factor);
        self.round(limited)
    }

    fn limit(&mut self, factor: Value) -> Value {
        let (least, most) = match self.partitioning {
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
            Partitioning::Integer | Partitioning::Pow2 => (1.0, 64.0),
        };
        let raised = self.with_number(Operation::Max, factor, least);
        self.with_number(Operation::Min, raised, most)
    }

    fn round(&mut self, factor: Value) -> Value {
        match self.partitioning {
            Partitioning::Integer => self.b.unary(Operation::Ceil, factor),
            Partitioning::Pow2 => {
                // Any bit of the mantissa carries into the exponent.
                let bits = self.b.bitcast(factor, Scalar::U32);
                let carried = self.b.binary_with(Operation::Add, bits, 0x007f_ffff);
                let power = self.b.binary_with(Operation::And, carried, 0x7f80_0000);
                self.b.bitcast(power, Scalar::F32)
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => factor,
        }
    }

    fn with_number(&mut self, operation: Operation, value: Value, number: f64) -> Value {
        let number = self.b.float(self.b.ty(value), number);
        self.b.binary(operation, value, number)
    }
}
