//! Implicit conversions and casts.

use super::literal::is_literal;
use super::rank::{Cost, shape_converts};
use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind};
use hlslc_lang::{LanguageVersion, Normalization, Object, Operation, ResourceKind, ResourceType, Type, TypeKind};
use hlslc_source::Location;
use hlslc_syntax::Result;

impl Checker<'_> {
    /// What converting implicitly costs an overload; nothing if it can't be done.
    pub(super) fn conversion_cost(&self, from: Type, to: Type) -> Option<Cost> {
        if from == to {
            return Some(Cost::default());
        }
        let number = if self.is_scoped_enum(from) { from } else { self.arithmetic_type(from) };
        if number.is_numeric() && to.is_numeric() {
            let lengths = Cost::of_lengths(number.lanes().into(), to.lanes().into());
            let cost = lengths.plus(Cost::of_elements(number.element(), to.element()));
            let cost = if number == from { cost } else { cost.plus(Cost::RESHAPE) };
            return shape_converts(number.shape(), to.shape()).then_some(cost);
        }
        if self.is_interchangeable(from, to) {
            return Some(Cost::default());
        }
        let from = self.buffer_contents(from).unwrap_or(from);
        if self.is_kind_of(from, to) {
            let depth = std::iter::successors(Some(from), |&ty| self.bases(ty).find(|&base| self.is_kind_of(base, to)));
            return Some(depth.skip(1).fold(Cost::default(), |cost, _| cost.plus(Cost::RESHAPE)));
        }
        self.reshapes_implicitly(from, to).then_some(Cost::of_lengths(1, 0))
    }

    /// Whether a value of `from` serves as a `to` as it is.
    fn is_interchangeable(&self, from: Type, to: Type) -> bool {
        let bare = |resource| ResourceType { normalization: Normalization::None, row_major: false, ..resource };
        match (self.kind(from), self.kind(to)) {
            (TypeKind::Resource(from), TypeKind::Resource(to)) => bare(from) == bare(to),
            (TypeKind::Object(Object::Heap { indexed: true, sampler }), TypeKind::Resource(to)) => {
                sampler == matches!(to.kind, ResourceKind::Sampler { .. })
            }
            (TypeKind::Array { element, .. }, TypeKind::Array { element: wanted, length: None })
            | (TypeKind::Array { element, length: None }, TypeKind::Array { element: wanted, .. }) => element == wanted,
            _ => false,
        }
    }

    /// Aggregates of the same scalars convert; from HLSL 2021, only arrays and unnamed structs do.
    fn reshapes_implicitly(&self, from: Type, to: Type) -> bool {
        let types = &self.program.types;
        let has_struct = types.as_struct(from).is_some() || types.as_struct(to).is_some();
        let is_unnamed = types.as_struct(to).is_some_and(|definition| definition.name.is_empty());
        types.is_aggregate(from)
            && types.is_aggregate(to)
            && (!has_struct || is_unnamed || self.is_before(LanguageVersion::V2021))
            && types.flat_count(from) == types.flat_count(to)
            && self.leaves_agree(from, to, |from, to| {
                from == to || from.is_scalar() && to.is_scalar() && from.element().erased() == to.element().erased()
            })
    }

    /// Whether `test` holds for each scalar or object of `to` and the one of `from` in its place.
    pub(super) fn leaves_agree(&self, from: Type, to: Type, test: impl Fn(Type, Type) -> bool) -> bool {
        let types = &self.program.types;
        let period = types.flat_count(types.innermost(from)).saturating_mul(types.flat_count(types.innermost(to)));
        (0..types.flat_count(to).min(period)).all(|offset| test(self.leaf(from, offset), self.leaf(to, offset)))
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub fn buffer_contents(&self, ty: Type) -> Option<Type> {
        let resource = self.program.types.as_resource(ty)?;
        matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer).then_some(resource.element)
    }

    /// A `ConstantBuffer<T>` as its `T`; anything else as it is.
    pub(super) fn unwrapped(&mut self, value: ExprId) -> ExprId {
        match self.buffer_contents(self.type_of(value)) {
            Some(contents) => self.add(ExprKind::Contents(value), contents, self.location_of(value)),
            None => value,
        }
    }

    fn can_cast(&self, from: Type, to: Type) -> bool {
        let types = &self.program.types;
        let (from, to) = (self.arithmetic_type(self.buffer_contents(from).unwrap_or(from)), self.arithmetic_type(to));
        if to == Type::VOID || self.conversion_cost(from, to).is_some() {
            return true;
        }
        if let Some(Object::BufferPointer { .. }) = self.as_object(from) {
            return to == Type::U64 || types.flat_count(to) == 1 && self.leaf(to, 0) == from;
        }
        if let Some(Object::BufferPointer { .. }) = self.as_object(to) {
            return from.is_scalar() && from.element().is_integer();
        }
        if !types.is_aggregate(from) && !types.is_aggregate(to) || self.is_unsized(to) {
            return false;
        }
        if from.is_numeric() && from.lanes() == 1 {
            return self.is_data(to);
        }
        let is_number = |ty| self.arithmetic_type(ty).is_scalar();
        types.flat_count(from) >= types.flat_count(to)
            && (self.is_data(from) && self.is_data(to)
                || self.leaves_agree(from, to, |from, to| from == to || is_number(from) && is_number(to)))
    }

    /// Converts implicitly.
    #[inline]
    pub fn convert(&mut self, value: ExprId, to: Type) -> Result<ExprId> {
        if self.type_of(value) == to { Ok(value) } else { self.convert_checked(value, to) }
    }

    fn convert_checked(&mut self, value: ExprId, to: Type) -> Result<ExprId> {
        let Expr { ty: from, location, .. } = self.program.expressions[value];
        if self.conversion_cost(from, to).is_none() {
            let hint = if self.can_cast(from, to) { " without a cast" } else { "" };
            return self.fail(location, Message::NoConversion(from, to, hint));
        }
        if from.is_numeric() && to.is_numeric() {
            self.lint_conversion(value, to);
        }
        Ok(self.converted(value, to))
    }

    pub(super) fn cast(&mut self, value: ExprId, to: Type, location: Location) -> Result<ExprId> {
        let from = self.type_of(value);
        if to != Type::VOID {
            self.require_copyable(to, location)?;
        }
        if !self.can_cast(from, to) {
            return self.fail(location, Message::NoConversion(from, to, ""));
        }
        Ok(self.converted(value, to))
    }

    /// Converts, once it is known that this can be done.
    pub fn converted(&mut self, value: ExprId, to: Type) -> ExprId {
        let Expr { ty: from, location, .. } = self.program.expressions[value];
        if from == to {
            return value;
        }
        let number = self.arithmetic_type(to);
        if let (Some(constant), true) = (self.as_folded(value), number.is_numeric()) {
            let ty = if number.is_scalar() { to } else { Type::scalar(number.element()) };
            self.program.expressions[value] =
                Expr { kind: ExprKind::Constant(constant.convert(number.element())), ty, location };
        } else if is_literal(from) && !is_literal(to) {
            match self.arithmetic_type(self.program.types.innermost(to)) {
                inner if inner.is_numeric() => self.settle_toward(value, inner.element()),
                _ => drop(self.settled(value)),
            }
        } else if !from.is_numeric() || !to.is_numeric() {
            return self.converted_object(value, to);
        }
        if self.type_of(value) == to { value } else { self.add(ExprKind::Convert(value), to, location) }
    }

    fn converted_object(&mut self, value: ExprId, to: Type) -> ExprId {
        let Expr { ty: from, location, .. } = self.program.expressions[value];
        if self.is_interchangeable(from, to) {
            self.give_heap_type(value, to);
            return value;
        }
        let is_pointer = |ty| matches!(self.as_object(ty), Some(Object::BufferPointer { .. }));
        if is_pointer(from) && to == Type::U64 {
            return self.add_operation(Operation::PointerCast, &[value], to, location);
        } else if is_pointer(to) {
            let address = self.converted(value, Type::U64);
            return self.add_operation(Operation::PointerCast, &[address], to, location);
        }
        let value = self.unwrapped(value);
        self.upcast(value, to).unwrap_or_else(|| self.add(ExprKind::Convert(value), to, location))
    }

    /// An element of a descriptor heap takes the type that its use asks for.
    fn give_heap_type(&mut self, value: ExprId, ty: Type) {
        if !matches!(self.as_object(self.type_of(value)), Some(Object::Heap { .. })) {
            return;
        }
        self.program.expressions[value].ty = ty;
        match self.program.expressions[value].kind {
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].map(|arm| self.give_heap_type(arm, ty))[0]
            }
            ExprKind::Comma { second, .. } => self.give_heap_type(second, ty),
            _ => {}
        }
    }

    /// The part of `value` that is a `base`, if it is or derives from one.
    pub(super) fn upcast(&mut self, value: ExprId, base: Type) -> Option<ExprId> {
        let Expr { ty, location, .. } = self.program.expressions[value];
        if ty == base {
            return Some(value);
        }
        let (direct, index) = self.bases(ty).zip(0..).find(|&(direct, _)| self.is_kind_of(direct, base))?;
        let part = self.add(ExprKind::Field { base: value, index }, direct, location);
        self.upcast(part, base)
    }

    /// The condition of a statement, as a scalar `bool`.
    pub fn truth_of(&mut self, value: ExprId) -> Result<ExprId> {
        let ty = self.type_of(value);
        if ty.is_numeric() && ty.lanes() > 1 {
            return self.fail(self.location_of(value), Message::ConditionNotScalar(ty));
        }
        self.convert(value, Type::BOOL)
    }
}
