//! Where control can go in a function's body: whether it can end without a value, or with an output unwritten.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind, FunctionId, List, Local, StmtId, StmtKind};
use hlslc_lang::{Qualifiers, Type, TypeKind};
use hlslc_source::Location;

bitflags::bitflags! {
    /// The ways in which a statement can be left, other than by returning.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

impl Checker<'_> {
    pub fn check_flow(&mut self, function: FunctionId, body: StmtId, closing_brace: Location) {
        let function = &self.program.functions[function];
        if function.result != Type::VOID && self.exits(body).contains(Exits::END) {
            self.report(closing_brace, Message::EndWithoutValue(function.declaration.name));
        }
    }

    /// Warns of an `out` scalar that no expression from `first_expression` on names.
    pub fn check_outputs(&mut self, function: FunctionId, first_expression: usize) {
        for index in 0..self.program.functions[function].parameters.len() {
            let parameter = self.program.functions[function].parameters[index];
            let Local { declaration, ty } = &self.program.locals[parameter];
            let names_it = |value: &Expr| matches!(value.kind, ExprKind::Local(local) if local == parameter);
            if ty.is_scalar()
                && !declaration.is(Qualifiers::IN)
                && !declaration.name.is_empty()
                && !self.routines[function].may_skip_outputs
                && !self.program.expressions.values().as_slice()[first_expression..].iter().any(names_it)
            {
                self.report(declaration.location, Message::OutputUnwritten(declaration.name));
            }
        }
    }

    fn truth(&self, condition: ExprId) -> Option<bool> {
        self.constant(condition).map(|value| !value.is_zero())
    }

    fn exits(&self, statement: StmtId) -> Exits {
        match self.program.statements[statement].kind {
            StmtKind::Return(_) => Exits::empty(),
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Block(list) => self.exits_of_list(list, true),
            StmtKind::If { condition, then, otherwise, .. } => {
                let (then, otherwise) =
                    (self.exits(then), otherwise.map_or(Exits::END, |otherwise| self.exits(otherwise)));
                self.truth(condition).map_or(then | otherwise, |truth| if truth { then } else { otherwise })
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let is_tested = tests_first || body.intersects(Exits::END | Exits::CONTINUE);
                let can_fail = is_tested && condition.is_some_and(|condition| self.truth(condition) != Some(true));
                if can_fail || body.contains(Exits::BREAK) { Exits::END } else { Exits::empty() }
            }
            StmtKind::Switch { selector, body, .. } => {
                let inside = self.exits_of_list(body, false);
                let ends = inside.intersects(Exits::END | Exits::BREAK) || !self.covers_all(selector, body);
                inside & Exits::CONTINUE | if ends { Exits::END } else { Exits::empty() }
            }
            _ => Exits::END,
        }
    }

    fn exits_of_list(&self, list: List, mut is_reached: bool) -> Exits {
        let mut exits = Exits::empty();
        for &statement in self.program.statement_list(list) {
            if is_reached || matches!(self.program.statements[statement].kind, StmtKind::Label(_)) {
                let own = self.exits(statement);
                is_reached = own.contains(Exits::END);
                exits |= own - Exits::END;
            }
        }
        if is_reached { exits | Exits::END } else { exits }
    }

    /// Whether a `switch` has a `default`, or a label for each value that its selector can have.
    fn covers_all(&self, selector: ExprId, body: List) -> bool {
        let has = |wanted: Option<i64>| {
            self.program.statement_list(body).iter().any(|&statement| {
                matches!(self.program.statements[statement].kind, StmtKind::Label(value) if value.map(|it| it.to_int()) == wanted)
            })
        };
        has(None)
            || match self.program.expressions[selector].kind {
                ExprKind::Constant(value) => has(Some(value.to_int())),
                ExprKind::Convert(inner) if let TypeKind::Enum { id, .. } = self.kind(self.type_of(inner)) => {
                    self.enumerations[id as usize].values.iter().all(|&value| has(Some(value)))
                }
                _ => false,
            }
    }
}
