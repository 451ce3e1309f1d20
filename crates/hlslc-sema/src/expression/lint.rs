//! Warnings about expressions. Each is given only where DXC gives it too, so that `-WX` builds carry over.

use super::rank::claimed_bits;
use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind};
use hlslc_lang::{Scalar, Type};
use hlslc_source::Location;

impl Checker<'_> {
    /// Warns if an implicit conversion between numbers loses something.
    pub(super) fn lint_conversion(&mut self, value: ExprId, to: Type) {
        let Expr { ty: from, location, .. } = self.program.expressions[value];
        if to.lanes() < from.lanes() {
            self.report(location, Message::Truncation(from, to));
        }
        let (source, target) = (from.element(), to.element());
        if (1..claimed_bits(source)).contains(&claimed_bits(target)) && !self.starts_constant(value) {
            self.report(location, Message::Narrowing(from, to));
        }
    }

    fn starts_constant(&self, value: ExprId) -> bool {
        self.as_folded(value).is_some() || self.first_scalar(value).is_some()
    }

    /// Warns of a number as written whose fraction an integer drops: `int i = 0.5;`
    pub fn lint_literal(&mut self, value: ExprId, to: Type) {
        if let Some(constant) = self.as_folded(value).filter(|it| it.scalar.is_float() && it.to_float().fract() != 0.0)
            && to.is_scalar()
            && to.element().is_integer()
        {
            let message =
                Message::LiteralChanged(constant.to_float().to_string(), constant.convert(to.element()).to_int());
            self.report(self.location_of(value), message);
        }
    }

    /// Warns of `1 << n`, whose type DXC has to guess.
    pub(super) fn lint_shift(&mut self, left: Type, right: Type, location: Location) {
        if left.element() == Scalar::LiteralInt && !right.element().is_literal() {
            self.report(location, Message::AmbiguousShift);
        }
    }

    /// Warns of a statement that only compares: `a == b;`
    pub fn lint_statement(&mut self, value: ExprId) {
        let Expr { kind, ty, location } = self.program.expressions[value];
        let is_idle = matches!(kind, ExprKind::Operation { operation, .. } if operation.is_comparison());
        if is_idle && ty == Type::BOOL && !location.is_in_macro() {
            self.report(location, Message::UnusedComparison);
        }
    }
}
