//! Constant expressions. Scalar arithmetic is folded as it is checked; this also looks into vectors and aggregates.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind, GlobalKind};
use hlslc_lang::{Constant, Qualifiers, Shape, Type, TypeKind, constant};
use hlslc_syntax::{Expression, Id, Result};
use std::cell::Cell;

/// How many nodes one evaluation may visit. Constants that each name the one before twice would take forever.
const MAX_STEPS: u32 = 1 << 13;

struct Evaluator<'a> {
    checker: &'a Checker<'a>,
    steps: Cell<u32>,
}

impl Evaluator<'_> {
    /// The scalar at `offset` among those that `value` flattens to.
    fn scalar(&self, value: ExprId, offset: u64) -> Option<Constant> {
        self.steps.set(self.steps.get().checked_sub(1)?);
        let (checker, program) = (self.checker, &self.checker.program);
        let Expr { kind, ty, .. } = program.expressions[value];
        let element =
            Some(checker.arithmetic_type(checker.leaf(ty, offset))).filter(|leaf| leaf.is_scalar())?.element();
        let found = match kind {
            ExprKind::Constant(constant) => constant,
            ExprKind::Local(local) => self.scalar(*checker.local_values.get(&local)?, offset)?,
            ExprKind::Global(global) => {
                let global = &program.globals[global];
                let is_fixed =
                    global.declaration.is(Qualifiers::CONST) && global.kind != GlobalKind::SpecializationConstant;
                self.scalar(global.initializer.filter(|_| is_fixed)?, offset)?
            }
            ExprKind::Field { base, index } => {
                let before = &program.types.as_struct(checker.type_of(base))?.fields[..=index as usize];
                let sizes =
                    before.iter().map(|field| field.bit_fields.is_empty().then(|| program.types.flat_count(field.ty)));
                self.scalar(base, sizes.sum::<Option<u64>>()? - program.types.flat_count(ty) + offset)?
            }
            ExprKind::Swizzle { base, lanes, .. } => self.scalar(base, lanes[offset as usize].into())?,
            ExprKind::Index { base, index } => {
                let at = u32::try_from(self.scalar(index, 0)?.to_int()).ok();
                let at = at.filter(|&at| at < program.types.member_count(checker.type_of(base)))?;
                self.scalar(base, u64::from(at) * program.types.flat_count(ty) + offset)?
            }
            ExprKind::Convert(inner) => self.scalar(inner, self.source_offset(checker.type_of(inner), ty, offset))?,
            ExprKind::Construct(parts) => self.part(program.expression_list(parts), offset)?,
            ExprKind::Conditional { condition, then, otherwise } => {
                self.scalar(if self.scalar(condition, 0)?.is_zero() { otherwise } else { then }, offset)?
            }
            ExprKind::Operation { operation, operands } if operation.is_elementwise() => {
                let lane =
                    |&operand: &ExprId| self.scalar(operand, self.source_offset(checker.type_of(operand), ty, offset));
                constant::fold(
                    operation,
                    element,
                    &program.expression_list(operands).iter().map(lane).collect::<Option<Vec<_>>>()?,
                )?
            }
            _ => return None,
        };
        Some(found.convert(element))
    }

    /// Where a conversion takes its scalar at `offset` from.
    fn source_offset(&self, from: Type, to: Type, offset: u64) -> u64 {
        match (self.checker.kind(from), self.checker.kind(to)) {
            _ if self.checker.program.types.flat_count(from) == 1 => 0,
            (
                TypeKind::Numeric(_, Shape::Matrix { columns, .. }),
                TypeKind::Numeric(_, Shape::Matrix { columns: kept, .. }),
            ) => offset / u64::from(kept) * u64::from(columns) + offset % u64::from(kept),
            _ => offset,
        }
    }

    fn part(&self, parts: &[ExprId], mut offset: u64) -> Option<Constant> {
        for &part in parts {
            let count = self.checker.program.types.flat_count(self.checker.type_of(part));
            if offset < count {
                return self.scalar(part, offset);
            }
            offset -= count;
        }
        None
    }
}

impl Checker<'_> {
    /// The value of a scalar expression, if it is constant.
    pub fn constant(&self, value: ExprId) -> Option<Constant> {
        let is_single = self.program.types.flat_count(self.type_of(value)) == 1;
        self.as_folded(value).or_else(|| is_single.then(|| self.first_scalar(value))?)
    }

    pub(super) fn first_scalar(&self, value: ExprId) -> Option<Constant> {
        Evaluator { checker: self, steps: Cell::new(MAX_STEPS) }.scalar(value, 0)
    }

    pub fn constant_scalar(&mut self, written: Id<Expression>) -> Result<Constant> {
        let value = self.expression(written)?;
        self.constant(value).ok_or_else(|| self.report(self.location_of(value), Message::NotConstant("a number")))
    }

    pub fn constant_integer(&mut self, written: Id<Expression>) -> Result<i64> {
        let value = self.expression(written)?;
        let integer = self.constant(value).filter(|constant| !constant.scalar.is_float()).map(Constant::to_int);
        integer.ok_or_else(|| self.report(self.location_of(value), Message::NotConstant("an integer")))
    }

    pub fn constant_string(&mut self, written: Id<Expression>) -> Result<String> {
        let value = self.expression(written)?;
        match self.program.expressions[value].kind {
            ExprKind::String(text) => Ok(self.names[text].to_owned()),
            _ => self.fail(self.location_of(value), Message::NotConstant("a string")),
        }
    }
}
