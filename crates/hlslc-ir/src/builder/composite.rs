//! Building and taking apart vectors, matrices, arrays and structs.

use hlslc_lang::{Scalar, Shape, Type};

use crate::{Builder, ConstantKind, Op, Space, Value, Values};

/// A member of a struct that was read from a read-only buffer is read where it is used, if the struct has more scalars
/// than this. A smaller one is read where the source says, which keeps the reads out of later loops.
const EAGER_SCALARS: u64 = 256;

impl Builder<'_> {
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|member| member.is_constant()) {
            return self.module.constants.composite(ty, members);
        }
        self.whole_of(ty, members).unwrap_or_else(|| self.number(Op::Compose, ty, members, 0))
    }

    /// The value whose members these are, in order.
    fn whole_of(&self, ty: Type, members: &[Value]) -> Option<Value> {
        let source = |index: usize| match (self.body.op(members[index]), members[index]) {
            (Op::Extract, member) if self.as_u32(self.body.operand(member, 1)) == Some(index as u32) => {
                Some(self.body.operand(member, 0))
            }
            _ => None,
        };
        let whole = source(0).filter(|&whole| self.ty(whole) == ty)?;
        (1..members.len()).all(|index| source(index) == Some(whole)).then_some(whole)
    }

    /// Gives an undefined value for an index that is out of range.
    pub fn extract(&mut self, value: Value, index: u32) -> Value {
        let member = match self.body.op(value) {
            Op::Compose => self.body.operands(value).get(index as usize).copied(),
            _ if value.is_constant() => match self.module.constants.kind(value) {
                ConstantKind::Composite(members) => members.get(index as usize).copied(),
                _ => None,
            },
            _ => {
                let position = self.u32(index);
                return self.extract_instruction(value, position, self.module.types.member(self.ty(value), index));
            }
        };
        member.unwrap_or_else(|| self.undefined(self.module.types.member(self.ty(value), index)))
    }

    pub fn extract_at(&mut self, value: Value, index: Value) -> Value {
        if let Some(index) = self.as_u32(index) {
            return self.extract(value, index);
        }
        let whole = self.ty(value);
        if self.is_undefined(value)
            || self.is_undefined(index)
            || self.uniform(value).is_some()
            || (whole.is_numeric() && self.module.types.member_count(whole) == 1)
        {
            return self.extract(value, 0);
        }
        let index = self.as_index(index);
        self.extract_instruction(value, index, self.module.types.member(whole, 0))
    }

    fn extract_instruction(&mut self, value: Value, index: Value, ty: Type) -> Value {
        match self.body.op(value) {
            Op::Handle(resource) => {
                let (first, non_uniform) = (self.body.operand(value, 0), self.body.operand(value, 1));
                let stride = self.u32(self.module.types.flat_length(ty).unwrap_or(1));
                let index = self.convert(index, Scalar::U32);
                let offset = self.multiply(index, stride);
                let index = self.add(first, offset);
                self.emit(Op::Handle(resource), ty, &[index, non_uniform])
            }
            _ if value.is_constant() && !self.ty(value).is_numeric() && !self.module.types.has_objects(ty) => {
                let table = self.module.table(value, self.origin.location);
                let table = self.emit(Op::Global(table), self.ty(value), &[]);
                let element = self.access_at(table, index);
                self.load(element)
            }
            Op::Load if self.is_read_at_use(value, index, ty) => {
                let member = self.access_at(self.body.operand(value, 0), index);
                self.load(member)
            }
            _ if self.is_past_the_end(value, index) => self.undefined(ty),
            _ => self.number(Op::Extract, ty, &[value, index], 0),
        }
    }

    fn is_past_the_end(&self, value: Value, index: Value) -> bool {
        // An unbounded array has no count.
        self.as_u32(index).is_some_and(|index| (1..=index).contains(&self.module.types.member_count(self.ty(value))))
    }

    /// Whether to read a member of a loaded value from its memory again, so that the whole is never read.
    fn is_read_at_use(&self, load: Value, index: Value, member: Type) -> bool {
        let (ty, space, types) = (self.ty(load), self.space(self.body.operand(load, 0)), &self.module.types);
        match space {
            _ if ty.is_numeric() => {
                !index.is_constant() && (space == Space::Constant || (space == Space::ConstantBuffer && ty.is_matrix()))
            }
            Space::ReadOnlyBuffer => {
                !index.is_constant() || types.has_array(member) || types.flat_count(ty) > EAGER_SCALARS
            }
            _ => space.is_read_only(),
        }
    }

    /// The fields, elements, rows or components of a value.
    pub fn members(&mut self, value: Value) -> Values {
        (0..self.module.types.member_count(self.ty(value))).map(|index| self.extract(value, index)).collect()
    }

    /// One scalar of a numeric value. Those of a matrix are numbered row by row.
    pub fn lane(&mut self, value: Value, lane: u32) -> Value {
        match self.ty(value).shape() {
            Shape::Scalar => value,
            Shape::Vector(_) => self.extract(value, lane),
            Shape::Matrix { columns, .. } => {
                let row = self.extract(value, lane / columns);
                self.extract(row, lane % columns)
            }
        }
    }

    pub fn lanes(&mut self, value: Value) -> Values {
        (0..self.ty(value).lanes()).map(|lane| self.lane(value, lane)).collect()
    }

    /// The numeric value that has these lanes.
    pub fn join_lanes(&mut self, ty: Type, lanes: &[Value]) -> Value {
        match ty.shape() {
            Shape::Scalar => lanes[0],
            Shape::Vector(_) => self.compose(ty, lanes),
            Shape::Matrix { columns, .. } => {
                let row = Type::vector(ty.element(), columns);
                let rows: Values = lanes.chunks(columns as usize).map(|lanes| self.compose(row, lanes)).collect();
                self.compose(ty, &rows)
            }
        }
    }

    /// Makes a numeric value lane by lane.
    pub fn map_lanes(&mut self, ty: Type, mut lane: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let lanes: Values = (0..ty.lanes()).map(|index| lane(self, index)).collect();
        self.join_lanes(ty, &lanes)
    }

    /// Puts a scalar in every lane of a numeric type that has its element.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        if ty.is_scalar() { scalar } else { self.map_lanes(ty, |_, _| scalar) }
    }

    /// A value with one member replaced.
    pub fn insert_at(&mut self, whole: Value, index: Value, member: Value) -> Value {
        let ty = self.ty(whole);
        let members: Values = (0..self.module.types.member_count(ty))
            .map(|position| match self.as_u32(index) {
                Some(chosen) if chosen == position => member,
                Some(_) => self.extract(whole, position),
                None => {
                    let is_chosen = self.binary_with(hlslc_lang::Operation::Equal, index, position.into());
                    let old = self.extract(whole, position);
                    self.select(is_chosen, member, old)
                }
            })
            .collect();
        self.compose(ty, &members)
    }

    /// Chooses a member by comparing the index with each position.
    pub fn extract_by_selects(
        &mut self,
        value: Value,
        index: Value,
        mut select: impl FnMut(&mut Self, Value, Value, Value) -> Value,
    ) -> Value {
        let first = self.extract(value, 0);
        (1..self.module.types.member_count(self.ty(value))).fold(first, |chosen, position| {
            let is_chosen = self.binary_with(hlslc_lang::Operation::Equal, index, position.into());
            let member = self.extract(value, position);
            select(self, is_chosen, member, chosen)
        })
    }
}
