//! Function bodies and statements.

use crate::checker::{Checker, Context, Owner};
use crate::messages::Message;
use crate::scope::Entity;
use crate::tree::{ExprId, ExprKind, FunctionId, Hint, List, Stmt, StmtId, StmtKind};
use hlslc_lang::{Constant, LanguageVersion, Scalar, Type};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::{Location, Name};
use hlslc_syntax::{self as syntax, Attribute, Expression, Id, Reported, Result, StatementHead};
use rustc_hash::FxHashSet;

/// The statements around the one being checked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Enclosing {
    can_break: bool,
    can_continue: bool,
    /// The selector's type, directly inside a `switch`, where labels can stand.
    selector: Option<Scalar>,
    /// In the first part of a `for` before HLSL 2021.
    pub is_leaking_initializer: bool,
}

impl Checker<'_> {
    /// Checks the body at the cursor.
    pub fn function_body(&mut self, function: FunctionId) -> Result<()> {
        self.context = Context { function: Some(function), owner: Owner::Body, ..self.context };
        for index in 0..self.program.functions[function].parameters.len() {
            let local = self.program.functions[function].parameters[index];
            self.complete(self.program.locals[local].ty);
            let declaration = &self.program.locals[local].declaration;
            if !declaration.name.is_empty() {
                self.declare(declaration.name, declaration.location, Entity::Local(local));
            }
        }
        self.complete(self.program.functions[function].result);
        let (errors, location) = (self.diagnostics.error_count(), self.here());
        let first_expression = self.program.expressions.len();
        let statements = self.collect(Self::braced_statements)?;
        let body = self.add_statement(StmtKind::Block(statements), location);
        self.program.functions[function].body = Some(body);
        if self.diagnostics.error_count() == errors {
            self.check_outputs(function, first_expression);
            self.check_flow(function, body, self.tokens[self.cursor.position as usize - 1].location);
        }
        Ok(())
    }

    pub fn add_statement(&mut self, kind: StmtKind, location: Location) -> StmtId {
        self.program.statements.push(Stmt { kind, location })
    }

    /// Adds a statement to the innermost open block.
    pub fn emit(&mut self, kind: StmtKind, location: Location) {
        let statement = self.add_statement(kind, location);
        self.open_statements.push(statement);
    }

    /// The statements that `check` emits.
    pub fn collect(&mut self, check: impl FnOnce(&mut Self) -> Result<()>) -> Result<List> {
        let (first, start) = (self.open_statements.len(), check(self));
        let list = List {
            start: self.program.statement_lists.len() as u32,
            length: (self.open_statements.len() - first) as u32,
        };
        self.program.statement_lists.extend(self.open_statements.drain(first..));
        start.map(|()| list)
    }

    /// Runs `check` in a new block scope.
    fn scoped<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let block_floor = self.symbols.local_count();
        let result = self.within(Context { block_floor, ..context }, check);
        self.symbols.drop_locals(block_floor);
        result
    }

    fn braced_statements(&mut self) -> Result<()> {
        self.expect(T::LeftBrace)?;
        while !self.at(T::RightBrace) && !self.at(T::End) {
            let (start, mark) = (self.cursor, self.tree.mark());
            if self.statement().is_err() {
                self.parse(|parser| parser.recover(start));
            }
            self.tree.release(mark);
            if self.has_given_up {
                return Err(Reported);
            }
        }
        self.expect(T::RightBrace)
    }

    /// The body of an `if` or a loop.
    fn substatement(&mut self, context: Context) -> Result<StmtId> {
        let (location, enclosing) = (self.here(), Enclosing { selector: None, ..context.enclosing });
        let list = self.scoped(Context { enclosing, ..context }, |checker| checker.collect(Self::statement))?;
        Ok(match *self.program.statement_list(list) {
            [only] => only,
            _ => self.add_statement(StmtKind::Block(list), location),
        })
    }

    /// Fails only if the statement has not been read to its end.
    fn statement(&mut self) -> Result<()> {
        let (attributes, head, location) = self.parse(|parser| parser.statement_head())?;
        let hint = if attributes.is_empty() { Hint::None } else { self.hint(attributes, head) };
        self.nested(location, |checker| match head {
            StatementHead::Declaration => checker.declaration(),
            StatementHead::Block => checker.block(location),
            StatementHead::If => checker.scoped(checker.context, |checker| checker.if_statement(hint, location)),
            StatementHead::Switch => checker.scoped(checker.context, |checker| checker.switch(hint, location)),
            StatementHead::While => checker.scoped(checker.context, |checker| checker.loop_rest(false, hint, location)),
            StatementHead::For => checker.for_loop(hint, location),
            StatementHead::Do => checker.do_loop(hint, location),
            _ => {
                if let Ok(Some(kind)) = checker.simple_statement(head, location) {
                    checker.emit(kind, location);
                }
                Ok(())
            }
        })
    }

    fn simple_statement(&mut self, head: StatementHead, location: Location) -> Result<Option<StmtKind>> {
        let Enclosing { can_break, can_continue, selector, .. } = self.context.enclosing;
        Ok(Some(match (head, selector) {
            (StatementHead::Expression(value), _) => {
                let value = self.discarded(value)?;
                self.lint_statement(value);
                StmtKind::Expression(value)
            }
            (StatementHead::Return(value), _) => self.return_statement(value, location)?,
            (StatementHead::Discard, _) => StmtKind::Discard,
            (StatementHead::Break, _) if can_break => StmtKind::Break,
            (StatementHead::Break, _) => {
                return self.fail(location, Message::Misplaced("break", "a loop or a 'switch'"));
            }
            (StatementHead::Continue, _) if can_continue => StmtKind::Continue,
            (StatementHead::Continue, _) => return self.fail(location, Message::Misplaced("continue", "a loop")),
            (StatementHead::Case(value), Some(scalar)) => {
                StmtKind::Label(Some(Constant::from_int(scalar, self.constant_integer(value)?)))
            }
            (StatementHead::Default, Some(_)) => StmtKind::Label(None),
            (StatementHead::Case(_) | StatementHead::Default, None) => {
                return self.fail(location, Message::Misplaced("case", "the block of a 'switch'"));
            }
            _ => return Ok(None),
        }))
    }

    fn return_statement(&mut self, written: Option<Id<Expression>>, location: Location) -> Result<StmtKind> {
        let result = self.program.functions[self.context.function.ok_or(Reported)?].result;
        let Some(written) = written else {
            return if result == Type::VOID {
                Ok(StmtKind::Return(None))
            } else {
                self.fail(location, Message::ValueMissing(result))
            };
        };
        let value = self.expression(written)?;
        let value = self.convert(value, result)?;
        if result == Type::VOID {
            self.emit(StmtKind::Expression(value), location);
        }
        Ok(StmtKind::Return(Some(value).filter(|_| result != Type::VOID)))
    }

    /// Directly inside a `switch`, braces only scope names, so that labels within them belong to the `switch`.
    fn block(&mut self, location: Location) -> Result<()> {
        if self.context.enclosing.selector.is_some() {
            return self.scoped(self.context, Self::braced_statements);
        }
        let statements = self.scoped(self.context, |checker| checker.collect(Self::braced_statements))?;
        self.emit(StmtKind::Block(statements), location);
        Ok(())
    }

    /// Stands in for a condition that had an error, so that the statement's body is still checked.
    fn or_error(&mut self, value: Result<ExprId>) -> ExprId {
        value.unwrap_or_else(|Reported| self.add(ExprKind::Error, Type::ERROR, Location::NONE))
    }

    /// Reads an expression or a declaration, and then `end`. The outer result fails on a syntax error.
    fn tested_value(&mut self, end: T) -> Result<Result<ExprId>> {
        if !self.parse(|parser| parser.at_declaration())? {
            let written = self.parse(|parser| parser.expression())?;
            self.expect(end)?;
            return Ok(self.expression(written));
        }
        let name = self.condition_variable()?;
        self.expect(end)?;
        Ok(self.named_value(&name))
    }

    fn if_statement(&mut self, hint: Hint, location: Location) -> Result<()> {
        let condition = self.tested_value(T::RightParen)?.and_then(|value| self.truth_of(value));
        let condition = self.or_error(condition);
        let then = self.substatement(self.guarded_context(condition, true))?;
        let has_else = self.parse(|parser| parser.eat_word(Name::ELSE));
        let otherwise = has_else.then(|| self.substatement(self.guarded_context(condition, false))).transpose()?;
        self.emit(StmtKind::If { condition, then, otherwise, hint }, location);
        Ok(())
    }

    fn switch(&mut self, hint: Hint, location: Location) -> Result<()> {
        let selector = self.tested_value(T::RightParen)?.and_then(|value| self.selector(value));
        let scalar = selector.map_or(Scalar::I64, |selector| self.type_of(selector).element());
        let enclosing = Enclosing { can_break: true, selector: Some(scalar), ..self.context.enclosing };
        let body = self.scoped(Context { enclosing, ..self.context }, |checker| checker.collect(Self::statement))?;
        let mut seen = FxHashSet::default();
        for statement in self.program.statement_list(body).to_vec() {
            if let Stmt { kind: StmtKind::Label(value), location } = self.program.statements[statement]
                && !seen.insert(value)
            {
                self.report(location, Message::DuplicateLabel);
            }
        }
        let selector = self.or_error(selector);
        self.emit(StmtKind::Switch { selector, body, hint }, location);
        Ok(())
    }

    fn selector(&mut self, value: ExprId) -> Result<ExprId> {
        let ty = self.arithmetic_type(self.natural_type(value));
        if !ty.is_numeric() || ty.lanes() > 1 {
            return self.fail(self.location_of(value), Message::OperandType("switch", ty));
        }
        let is_odd = !ty.element().is_integer() || ty.element().is_min_precision();
        Ok(self.converted(value, if is_odd { Type::I32 } else { Type::scalar(ty.element()) }))
    }

    fn for_loop(&mut self, hint: Hint, location: Location) -> Result<()> {
        if !self.is_before(LanguageVersion::V2021) {
            return self.scoped(self.context, |checker| {
                checker.for_initializer().and_then(|()| checker.loop_rest(true, hint, location))
            });
        }
        let (floor, enclosing) =
            (self.symbols.local_count(), Enclosing { is_leaking_initializer: true, ..self.context.enclosing });
        self.within(Context { enclosing, ..self.context }, Self::for_initializer)?;
        self.symbols.leak_locals(floor);
        self.scoped(self.context, |checker| checker.loop_rest(true, hint, location))
    }

    fn for_initializer(&mut self) -> Result<()> {
        if self.parse(|parser| parser.at_declaration())? {
            return self.declaration();
        }
        if let Some(written) = self.parse(|parser| parser.optional_expression(T::Semicolon))?
            && let Ok(value) = self.discarded(written)
        {
            self.emit(StmtKind::Expression(value), self.location_of(value));
        }
        Ok(())
    }

    fn loop_context(&self) -> Context {
        Context {
            enclosing: Enclosing { can_break: true, can_continue: true, ..self.context.enclosing },
            ..self.context
        }
    }

    /// A `while` or `for` from its condition on.
    fn loop_rest(&mut self, has_step: bool, hint: Hint, location: Location) -> Result<()> {
        let mut condition = None;
        let declared = self.collect(|checker| {
            if !(has_step && checker.eat(T::Semicolon)) {
                let value = checker.tested_value(if has_step { T::Semicolon } else { T::RightParen })?;
                let value = value.and_then(|value| checker.truth_of(value));
                condition = Some(checker.or_error(value));
            }
            Ok(())
        })?;
        let step = if has_step { self.parse(|parser| parser.optional_expression(T::RightParen))? } else { None };
        let step = step.and_then(|step| self.discarded(step).ok());
        let inside = condition.map_or(self.context, |condition| self.guarded_context(condition, true));
        let mut body = self.substatement(Context { is_unreachable: inside.is_unreachable, ..self.loop_context() })?;
        if let Some(condition) = condition.take_if(|_| declared.length > 0) {
            body = self.body_that_tests(declared, condition, body, location)?;
        }
        self.emit(StmtKind::Loop { condition, step, body, tests_first: true, hint }, location);
        Ok(())
    }

    /// A variable declared in a loop's condition is made anew for each round, so it and the test move into the body.
    fn body_that_tests(
        &mut self,
        declared: List,
        condition: ExprId,
        then: StmtId,
        location: Location,
    ) -> Result<StmtId> {
        let statements = self.collect(|checker| {
            checker.open_statements.extend_from_slice(checker.program.statement_list(declared));
            let otherwise = Some(checker.add_statement(StmtKind::Break, location));
            checker.emit(StmtKind::If { condition, then, otherwise, hint: Hint::None }, location);
            Ok(())
        })?;
        Ok(self.add_statement(StmtKind::Block(statements), location))
    }

    fn do_loop(&mut self, hint: Hint, location: Location) -> Result<()> {
        let body = self.substatement(self.loop_context())?;
        let written = self.parse(|parser| parser.do_while())?;
        let condition = self.expression(written).and_then(|value| self.truth_of(value));
        let condition = Some(self.or_error(condition));
        self.emit(StmtKind::Loop { condition, step: None, body, tests_first: false, hint }, location);
        Ok(())
    }

    /// What a statement's attributes ask for. `[loop]` and `[unroll]` outrank the lesser hints of a loop.
    fn hint(&mut self, attributes: syntax::List<Attribute>, head: StatementHead) -> Hint {
        let mut chosen = Hint::None;
        for attribute in attributes.iter().filter(|_| !matches!(head, StatementHead::Declaration)) {
            let attribute = self.tree[attribute];
            match (self.one_hint(&attribute, head), chosen) {
                (Err(Reported) | Ok(Hint::None), _)
                | (Ok(Hint::FastOpt | Hint::AllowUavCondition), Hint::Loop | Hint::Unroll(_)) => {}
                (Ok(Hint::Loop), Hint::Unroll(_)) | (Ok(Hint::Unroll(_)), Hint::Loop) => {
                    self.report(attribute.location, Message::Conflict("loop".to_owned(), "unroll".to_owned()));
                }
                (Ok(Hint::Branch), Hint::Flatten) | (Ok(Hint::Flatten), Hint::Branch) => {
                    self.report(attribute.location, Message::Conflict("branch".to_owned(), "flatten".to_owned()));
                }
                (Ok(hint), _) => chosen = hint,
            }
        }
        chosen
    }

    fn one_hint(&mut self, attribute: &Attribute, head: StatementHead) -> Result<Hint> {
        let is_loop = matches!(head, StatementHead::For | StatementHead::While | StatementHead::Do);
        let is_switch = matches!(head, StatementHead::Switch);
        let is_choice = is_switch || matches!(head, StatementHead::If);
        let (hint, fits) = match self.attribute_name(attribute).as_deref() {
            Some("unroll") => (Hint::Unroll(self.unroll_count(attribute)?), is_loop),
            Some("loop") => (Hint::Loop, is_loop),
            Some("fastopt") => (Hint::FastOpt, is_loop),
            Some("allow_uav_condition") => (Hint::AllowUavCondition, is_loop),
            Some("branch") => (Hint::Branch, is_choice),
            Some("flatten") => (Hint::Flatten, is_choice),
            Some("forcecase") => (Hint::ForceCase, is_switch),
            Some("call") => (Hint::Call, is_switch),
            Some(_) => {
                self.unknown_attribute(attribute);
                return Ok(Hint::None);
            }
            None => return Ok(Hint::None),
        };
        if fits { Ok(hint) } else { self.fail(attribute.location, Message::HintIgnored(attribute.name)) }
    }

    fn unroll_count(&mut self, attribute: &Attribute) -> Result<Option<u32>> {
        let Some(written) = attribute.arguments.get(0) else { return Ok(None) };
        match self.constant_scalar(written)?.convert(Scalar::I32).to_int() {
            count @ ..0 => self.fail(attribute.location, Message::OutOfRange(count, 0, i32::MAX as u32)),
            count => Ok(Some(count as u32).filter(|&count| count > 0)),
        }
    }
}
