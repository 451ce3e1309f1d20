//! Statements, as regions.

use hlslc_ir::{RegionId, Slot, Value, Values};
use hlslc_lang::{Hint, Operation, Type};
use hlslc_sema::tree::{ExprId, List, StmtId, StmtKind};
use smallvec::SmallVec;

use crate::function::{Continuation, Lowerer};
use crate::lvalue::Root;

/// The labels of a switch that stand together, and the statements up to the next.
struct Arm<'p> {
    constants: Values,
    is_default: bool,
    statements: &'p [StmtId],
}

impl<'p> Lowerer<'_, 'p> {
    pub fn statement(&mut self, id: StmtId) {
        if !self.b.is_reachable() {
            return;
        }
        let statement = self.program.statements[id];
        self.b.origin.location = statement.location;
        match statement.kind {
            StmtKind::Block(list) => self.statements(self.program.statement_list(list)),
            StmtKind::Expression(expression) => self.effects(expression),
            StmtKind::Declare { local, initializer } => {
                let value = initializer.map(|initializer| self.value(initializer));
                match (self.unit.locals[local].root, value) {
                    // A switch has declared it for all its arms, or its own initialiser names it.
                    (Some(_), Some(value)) => {
                        let target = self.local(local);
                        self.write(&target, value);
                    }
                    (Some(_), None) => {}
                    (None, _) => self.declare(local, value),
                }
            }
            StmtKind::DeclareStatic(global) => self.declare_static(global),
            StmtKind::If { condition, then, otherwise, hint } => {
                let condition = self.value(condition);
                self.b.origin.location = statement.location;
                self.branch(
                    condition,
                    self.or_default(hint),
                    |this| this.statement(then),
                    |this| this.statements(otherwise.as_slice()),
                );
            }
            StmtKind::Loop { condition, step, body, tests_first, hint } => {
                let changing = self.changing_slots(id);
                let region = self.b.begin_loop(hint, &changing);
                self.loop_parts(region, condition, step, body, tests_first);
                self.b.end();
            }
            StmtKind::Switch { selector, body, hint } => self.switch(selector, body, self.or_default(hint)),
            StmtKind::Label(_) => {}
            StmtKind::Break => self.exits.breaks.into_iter().for_each(|region| self.b.exit(region)),
            StmtKind::Continue => match self.exits.continues {
                Some(Continuation::Loop(region)) => self.b.continue_loop(region),
                Some(Continuation::Scope(region)) => self.b.exit(region),
                None => {}
            },
            StmtKind::Return(value) => self.leave_function(value),
            StmtKind::Discard => _ = self.b.apply(Operation::Discard, Type::VOID, &[]),
        }
    }

    fn statements(&mut self, list: &[StmtId]) {
        list.iter().for_each(|&statement| self.statement(statement));
    }

    /// Builds an `if`, or only the arm that a constant condition chooses.
    pub fn branch(
        &mut self,
        condition: Value,
        hint: Hint,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        match self.b.known_truth(condition) {
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None => {
                self.b.begin_if(condition, hint);
                then(self);
                self.b.begin_else();
                otherwise(self);
                self.b.end();
            }
        }
    }

    fn leave_function(&mut self, result: Option<ExprId>) {
        let Some((scope, slot, qualifiers)) = self.exits.function else { return };
        if let Some(value) = result.map(|result| self.value(result)).filter(|value| !value.is_none()) {
            let value = self.qualify(value, qualifiers);
            self.b.write(slot, value);
        }
        self.b.exit(scope);
    }

    fn changing_slots(&self, statement: StmtId) -> SmallVec<[Slot; 16]> {
        let slot = |&local| match self.unit.locals[local].root {
            Some(Root::Slot(slot)) => Some(slot),
            _ => None,
        };
        let mut slots: SmallVec<_> = self.writes.in_loop(statement).iter().filter_map(slot).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn loop_parts(
        &mut self,
        region: RegionId,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
    ) {
        let outer = self.exits;
        self.exits.breaks = Some(region);
        if tests_first {
            self.exits.continues = Some(Continuation::Loop(region));
            self.leave_unless(condition, region);
            self.statement(body);
        } else {
            self.exits.continues = Some(Continuation::Scope(self.b.begin_scope()));
            self.statement(body);
            self.b.end();
            self.leave_unless(condition, region);
        }
        self.exits = outer;
        self.b.begin_continuing();
        if let Some(step) = step.filter(|_| self.b.is_reachable()) {
            self.effects(step);
        }
    }

    fn leave_unless(&mut self, condition: Option<ExprId>, region: RegionId) {
        if let Some(condition) = condition.filter(|_| self.b.is_reachable()) {
            let condition = self.value(condition);
            self.branch(condition, Hint::None, |_| {}, |this| this.b.exit(region));
        }
    }

    fn or_default(&self, hint: Hint) -> Hint {
        if hint == Hint::None { self.unit.options.default_hint } else { hint }
    }

    fn switch(&mut self, selector: ExprId, body: List, hint: Hint) {
        let selector = self.value(selector);
        let statements = self.program.statement_list(body);
        self.declare_for_all_arms(statements);
        let arms = self.arms(statements, self.b.ty(selector));
        let outer = self.exits.breaks;
        if selector.is_constant() {
            let chosen = (arms.iter().position(|arm| arm.constants.contains(&selector)))
                .or_else(|| arms.iter().position(|arm| arm.is_default));
            self.exits.breaks = Some(self.b.begin_scope());
            arms[chosen.unwrap_or(arms.len())..].iter().for_each(|arm| self.statements(arm.statements));
            self.b.end();
        } else if arms.iter().rev().skip(1).all(|arm| self.never_completes(arm.statements)) {
            self.exits.breaks = Some(self.b.begin_switch(selector, hint));
            self.cases(&arms, |this, index| this.statements(arms[index].statements));
        } else {
            self.switch_with_fall_through(selector, &arms, hint);
        }
        self.exits.breaks = outer;
    }

    fn cases(&mut self, arms: &[Arm<'_>], mut build: impl FnMut(&mut Self, usize)) {
        for (index, arm) in arms.iter().enumerate() {
            self.b.begin_case(&arm.constants, arm.is_default);
            build(self, index);
        }
        if !arms.iter().any(|arm| arm.is_default) {
            self.b.begin_case(&[], true);
            self.exits.breaks.into_iter().for_each(|region| self.b.exit(region));
        }
        self.b.end();
    }

    /// Each arm follows a scope of its own, which holds the earlier arms. The cases only leave those scopes.
    fn switch_with_fall_through(&mut self, selector: Value, arms: &[Arm<'_>], hint: Hint) {
        self.exits.breaks = Some(self.b.begin_scope());
        let scopes: Vec<RegionId> = arms.iter().map(|_| self.b.begin_scope()).collect();
        self.b.begin_switch(selector, hint);
        self.cases(arms, |this, index| this.b.exit(scopes[arms.len() - 1 - index]));
        for arm in arms {
            self.b.end();
            self.statements(arm.statements);
        }
        self.b.end();
    }

    fn arms(&mut self, statements: &'p [StmtId], selector: Type) -> Vec<Arm<'p>> {
        let label = |id: &StmtId| match self.program.statements[*id].kind {
            StmtKind::Label(constant) => Some(constant),
            _ => None,
        };
        let mut arms = Vec::new();
        for group in statements.chunk_by(|before, after| label(before).is_some() || label(after).is_none()) {
            let labels: SmallVec<[_; 4]> = group.iter().map_while(label).collect();
            if !labels.is_empty() {
                arms.push((labels, group));
            }
        }
        let arm = |(labels, statements): (SmallVec<[Option<hlslc_lang::Constant>; 4]>, _)| Arm {
            constants: labels
                .iter()
                .flatten()
                .map(|label| self.b.constant(label.convert(selector.element())))
                .collect(),
            is_default: labels.contains(&None),
            statements,
        };
        arms.into_iter().map(arm).collect()
    }

    /// A variable that is declared among the labels is in scope in the later arms too.
    fn declare_for_all_arms(&mut self, statements: &[StmtId]) {
        for &statement in statements {
            match self.program.statements[statement].kind {
                StmtKind::Declare { local, .. } => self.declare(local, None),
                StmtKind::Block(list) => {
                    let list = self.program.statement_list(list);
                    if list.iter().all(|&id| matches!(self.program.statements[id].kind, StmtKind::Declare { .. })) {
                        self.declare_for_all_arms(list);
                    }
                }
                _ => {}
            }
        }
    }

    fn never_completes(&self, statements: &[StmtId]) -> bool {
        statements.iter().rev().any(|&statement| match self.program.statements[statement].kind {
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => true,
            StmtKind::Block(list) => self.never_completes(self.program.statement_list(list)),
            StmtKind::If { then, otherwise: Some(otherwise), .. } => {
                self.never_completes(&[then]) && self.never_completes(&[otherwise])
            }
            _ => false,
        })
    }
}
