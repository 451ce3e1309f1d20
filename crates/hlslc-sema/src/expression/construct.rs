//! Constructors and initialiser lists, both of which flatten their parts.

use super::Operands;
use super::literal::is_literal;
use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{ExprId, ExprKind};
use hlslc_lang::{Object, Operation, Type, TypeKind};
use hlslc_source::Location;
use hlslc_syntax::{Expression, ExpressionKind, Id, List, Result};

impl Checker<'_> {
    /// The value that a variable of type `ty` starts with. If `ty` is an array without a size, the value's type has one.
    pub fn initializer(&mut self, written: Id<Expression>, ty: Type) -> Result<ExprId> {
        let Expression { kind, location } = self.tree[written];
        let ExpressionKind::List(items) = kind else {
            let value = self.expression(written)?;
            if let ExpressionKind::Number(_) = kind {
                self.lint_literal(value, ty);
            }
            return self.convert(value, ty);
        };
        let mut parts = Operands::new();
        self.list_parts(items, &mut parts)?;
        let ty = match self.kind(ty) {
            TypeKind::Array { element, length: None } => {
                let length = self.scalars_in(&parts).div_ceil(self.program.types.flat_count(element).max(1));
                self.program.types.array(element, length.clamp(1, u32::MAX.into()) as u32)
            }
            _ => ty,
        };
        self.fill(ty, &mut parts, location)
    }

    fn list_parts(&mut self, items: List<Expression>, parts: &mut Operands) -> Result<()> {
        for item in items.iter() {
            match self.tree[item].kind {
                ExpressionKind::List(inner) => self.list_parts(inner, parts)?,
                _ => parts.push(self.expression(item)?),
            }
        }
        Ok(())
    }

    pub(super) fn constructor(&mut self, ty: Type, arguments: List<Expression>, location: Location) -> Result<ExprId> {
        let mut parts = self.expressions(arguments)?;
        match parts[..] {
            [only] if !ty.is_numeric() || ty.is_scalar() && self.scalars_in(&parts) == 1 => {
                self.cast(only, ty, location)
            }
            [] if matches!(self.as_object(ty), Some(Object::RayQuery { .. })) => {
                Ok(self.add_operation(Operation::AllocateRayQuery, &[], ty, location))
            }
            _ if ty.is_numeric() => self.fill(ty, &mut parts, location),
            _ => self.fail(location, Message::NoConstructor(ty)),
        }
    }

    fn scalars_in(&self, parts: &[ExprId]) -> u64 {
        parts.iter().fold(0, |sum: u64, &part| sum.saturating_add(self.program.types.flat_count(self.type_of(part))))
    }

    fn fill(&mut self, ty: Type, parts: &mut [ExprId], location: Location) -> Result<ExprId> {
        let holds_data = self.is_data(ty);
        if holds_data {
            parts.iter_mut().for_each(|part| *part = self.unwrapped(*part));
        }
        let (wanted, given) = (self.program.types.flat_count(ty), self.scalars_in(parts));
        if wanted != given {
            return self.fail(location, Message::ScalarCount(ty, wanted, given));
        }
        let mut offset = 0;
        for part in parts.iter_mut() {
            let own = self.type_of(*part);
            let count = self.program.types.flat_count(own);
            if is_literal(own) || !holds_data || !self.is_data(own) {
                *part = self.fit_part(*part, ty, offset, count)?;
            }
            offset += count;
        }
        if let [only] = *parts
            && (self.type_of(only) == ty || ty.is_scalar())
        {
            return Ok(self.converted(only, ty));
        }
        let parts = self.add_list(parts);
        Ok(self.add(ExprKind::Construct(parts), ty, location))
    }

    /// Checks that `part` can fill the `count` places of `whole` from `offset`. Literals and heap elements get the
    /// type of the first.
    fn fit_part(&mut self, part: ExprId, whole: Type, offset: u64, count: u64) -> Result<ExprId> {
        let (own, first) = (self.type_of(part), self.arithmetic_type(self.leaf(whole, offset)));
        if let Some(Object::Heap { .. }) = self.as_object(own) {
            return self.convert(part, first);
        }
        let mut is_uniform = true;
        for index in 0..count {
            let (from, to) = (self.leaf(own, index), self.leaf(whole, offset + index));
            if self.conversion_cost(self.arithmetic_type(from), self.arithmetic_type(to)).is_none() {
                return self.fail(self.location_of(part), Message::NoConversion(from, to, ""));
            }
            is_uniform &= to == first;
        }
        Ok(if is_literal(own) && is_uniform {
            self.converted(part, own.with_element(first.element()))
        } else {
            self.settled(part)
        })
    }
}
