//! The checker's state, and how it moves between places in the source.

use crate::Options;
use crate::declare::{DeferredConstant, Enumeration, Overload, OverloadSet, Record, RecordId, Routine};
use crate::entry::Restriction;
use crate::limits::{MAX_DEPENDENCY_DEPTH, MAX_ERRORS, MAX_EXPRESSIONS, MAX_NESTING};
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, Symbols, Want};
use crate::statement::Enclosing;
use crate::template::Templates;
use crate::tree::{ExprId, FunctionId, GlobalId, LocalId, Program, StmtId};
use cranelift_entity::SecondaryMap;
use hlslc_lang::intrinsic::Intrinsic;
use hlslc_lang::{Constant, InlineOperand, LanguageVersion, Type};
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Diagnostics, Location, Name, Names, Sources};
use hlslc_syntax::{Cursor, Host, NameKind, Parser, Path, Reported, Result, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

/// Tokens that wait to be checked, with what they can see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub position: u32,
    pub scope: ScopeId,
    /// What a namespace declares from this token on is out of sight.
    pub horizon: u32,
    /// Whether the tokens are part of a template.
    pub in_template: bool,
}

/// What the declarations being read belong to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Owner {
    Namespace,
    Buffer(GlobalId),
    Record(RecordId),
    Body,
}

/// Where the checker is.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub scope: ScopeId,
    pub horizon: u32,
    pub in_template: bool,
    pub owner: Owner,
    /// The function whose body this is.
    pub function: Option<FunctionId>,
    pub enclosing: Enclosing,
    /// The first of the local names that belong to this body, and to its innermost block.
    pub body_floor: u32,
    pub block_floor: u32,
    /// In a trial, such as of a template's signature, whose errors only mean "no".
    pub is_quiet: bool,
    /// Behind a condition that is constantly false.
    pub is_unreachable: bool,
    /// In `sizeof` or `decltype`.
    pub is_unevaluated: bool,
}

pub(crate) struct Checker<'a> {
    pub tokens: &'a [Token],
    pub options: &'a Options<'a>,
    pub names: &'a mut Names,
    pub sources: &'a Sources,
    pub diagnostics: &'a mut Diagnostics,
    pub tree: Tree,
    pub cursor: Cursor,
    pub context: Context,
    pub program: Program,
    pub symbols: Symbols,
    pub records: Vec<Record>,
    /// The record of each of the program's structs.
    pub struct_records: Vec<RecordId>,
    pub enumerations: Vec<Enumeration>,
    pub constants: Vec<DeferredConstant>,
    pub overload_sets: Vec<OverloadSet>,
    pub overloads: Vec<Overload>,
    pub routines: SecondaryMap<FunctionId, Routine>,
    pub templates: Templates,
    /// Functions whose bodies are checked after the current top-level declaration.
    pub waiting_bodies: Vec<FunctionId>,
    /// The calls in the initialisers of globals.
    pub global_calls: Vec<(FunctionId, Location)>,
    /// The statements of the blocks that are open.
    pub open_statements: Vec<StmtId>,
    /// The initialisers of `const` local vectors, matrices and aggregates.
    pub local_values: FxHashMap<LocalId, ExprId>,
    pub restrictions: Vec<Restriction>,
    /// The value of each spelling of a number that has been read.
    pub numbers: FxHashMap<Name, Constant>,
    pub member_templates: FxHashSet<Name>,
    pub method_rows: FxHashMap<Name, &'static [Intrinsic]>,
    /// What each `vk::integral_constant` and `vk::Literal` type stands for.
    pub inline_operands: FxHashMap<Type, InlineOperand>,
    /// The number that `vk::ext_type_def` gives a type, and its index among the inline types.
    pub numbered_types: FxHashMap<u32, u32>,
    /// Each `#pragma pack_matrix`: its token, and whether it says `row_major`.
    orientations: Vec<(u32, bool)>,
    nesting: u32,
    dependency_depth: u32,
    /// Set once a limit has been passed: from then on nothing is checked or reported.
    pub has_given_up: bool,
}

impl<'a> Checker<'a> {
    pub fn new(
        tokens: &'a [Token],
        options: &'a Options,
        names: &'a mut Names,
        sources: &'a Sources,
        diagnostics: &'a mut Diagnostics,
    ) -> Checker<'a> {
        let everything = Site { position: 0, scope: ScopeId::GLOBAL, horizon: u32::MAX, in_template: false };
        Checker {
            symbols: Symbols::new(names, tokens.len()),
            tokens,
            options,
            names,
            sources,
            diagnostics,
            tree: Tree::default(),
            cursor: Cursor::default(),
            context: Context::at(everything, 0),
            program: Program::default(),
            records: Vec::new(),
            struct_records: Vec::new(),
            enumerations: Vec::new(),
            constants: Vec::new(),
            overload_sets: Vec::new(),
            overloads: Vec::new(),
            routines: SecondaryMap::new(),
            templates: Templates::default(),
            waiting_bodies: Vec::new(),
            global_calls: Vec::new(),
            open_statements: Vec::new(),
            local_values: FxHashMap::default(),
            restrictions: Vec::new(),
            numbers: FxHashMap::default(),
            member_templates: FxHashSet::default(),
            method_rows: FxHashMap::default(),
            inline_operands: FxHashMap::default(),
            numbered_types: FxHashMap::default(),
            orientations: Vec::new(),
            nesting: 0,
            dependency_depth: 0,
            has_given_up: false,
        }
    }

    /// Gives the parser a turn.
    #[inline]
    pub fn parse<T>(&mut self, step: impl FnOnce(&mut Parser) -> T) -> T {
        let mut parser = Parser::new(self.tokens, self.cursor, self);
        let result = step(&mut parser);
        self.cursor = parser.cursor();
        result
    }

    #[inline]
    pub fn at(&mut self, kind: TokenKind) -> bool {
        match self.tokens[self.cursor.position as usize].kind {
            TokenKind::PackMatrix => self.parse(|parser| parser.at(kind)),
            next => next == kind,
        }
    }

    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        self.at(kind) && self.parse(|parser| parser.eat(kind))
    }

    pub fn expect(&mut self, kind: TokenKind) -> Result<()> {
        self.parse(|parser| parser.expect(kind))
    }

    /// The location of the next token.
    pub fn here(&self) -> Location {
        self.tokens[self.cursor.position as usize].location
    }

    /// The tokens from `position`, which see what has been declared up to the cursor.
    pub fn site(&self, position: u32) -> Site {
        let Context { scope, horizon, in_template, .. } = self.context;
        let horizon = if horizon == u32::MAX { self.cursor.position } else { horizon.max(self.cursor.position) };
        Site { position, scope, horizon, in_template }
    }

    /// Runs `check` at `site`, and comes back. Its errors are real, even if a trial asked for it.
    pub fn visit<T>(&mut self, site: Site, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let context = std::mem::replace(&mut self.context, Context::at(site, self.symbols.local_count()));
        let cursor = std::mem::replace(&mut self.cursor, Cursor::at(site.position));
        let mark = self.tree.mark();
        let floor = self.context.body_floor;
        let result = self.dependent(check);
        self.symbols.drop_locals(floor);
        self.tree.release(mark);
        (self.context, self.cursor) = (context, cursor);
        result
    }

    /// Like [`Self::visit`], but a trial stays a trial and calls count as the current function's.
    pub fn glance<T>(&mut self, site: Site, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Context { is_quiet, function, .. } = self.context;
        self.visit(site, |checker| {
            checker.context = Context { is_quiet, function, ..checker.context };
            check(checker)
        })
    }

    /// Runs `check` for a declaration inside another, or one that another needs.
    pub fn dependent<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.dependency_depth == MAX_DEPENDENCY_DEPTH || self.has_given_up {
            return Err(self.give_up(self.here(), Message::DependenciesTooDeep(MAX_DEPENDENCY_DEPTH)));
        }
        self.dependency_depth += 1;
        let result = check(self);
        self.dependency_depth -= 1;
        result
    }

    /// Runs `check` for a statement or expression inside another.
    #[inline]
    pub fn nested<T>(&mut self, location: Location, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.give_up(location, Message::NestingTooDeep(MAX_NESTING)));
        }
        if self.program.expressions.len() > MAX_EXPRESSIONS {
            return Err(self.give_up(location, Message::TooManyExpressions(MAX_EXPRESSIONS)));
        }
        self.nesting += 1;
        let result = check(self);
        self.nesting -= 1;
        result
    }

    /// Runs `check` with a changed context, and changes it back.
    #[inline]
    pub fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        self.context = outer;
        result
    }

    /// Runs `check` without reporting its errors.
    pub fn quietly<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.within(Context { is_quiet: true, ..self.context }, check).ok()
    }

    /// Whether what is declared at `location` is checked even if nothing uses it.
    pub fn is_always_checked(&self, location: Location) -> bool {
        self.options.check_unused || self.sources.is_in_main_file(location)
    }

    pub fn is_before(&self, version: LanguageVersion) -> bool {
        self.options.version < version
    }

    /// What the last `#pragma pack_matrix` before the cursor says.
    pub fn pragma_orientation(&self) -> Option<bool> {
        let count = self.orientations.partition_point(|&(position, _)| position < self.cursor.position);
        self.orientations[..count].last().map(|&(_, row_major)| row_major)
    }

    fn is_silent(&self) -> bool {
        self.context.is_quiet || self.has_given_up
    }

    /// Reports an error, or a warning if the message is one.
    #[cold]
    pub fn report(&mut self, location: Location, message: Message) -> Reported {
        if self.is_silent() {
            return Reported;
        }
        let text = message.text(self);
        match message.warning_name() {
            Some(name) => self.diagnostics.warning(name, location, text),
            None => self.diagnostics.error(location, text),
        };
        self.note_instances();
        if self.diagnostics.error_count() >= MAX_ERRORS {
            self.note(Location::NONE, Message::TooManyErrors(MAX_ERRORS));
            self.has_given_up = true;
        }
        Reported
    }

    #[cold]
    pub fn fail<T>(&mut self, location: Location, message: Message) -> Result<T> {
        Err(self.report(location, message))
    }

    /// Adds a note to what was just reported.
    #[cold]
    pub fn note(&mut self, location: Location, message: Message) -> Reported {
        if !self.is_silent() {
            let text = message.text(self);
            self.diagnostics.note(location, text);
        }
        Reported
    }

    #[cold]
    pub fn give_up(&mut self, location: Location, message: Message) -> Reported {
        self.within(Context { is_quiet: false, ..self.context }, |checker| checker.report(location, message));
        self.has_given_up = true;
        Reported
    }
}

impl Context {
    fn at(site: Site, floor: u32) -> Context {
        Context {
            scope: site.scope,
            horizon: site.horizon,
            in_template: site.in_template,
            owner: Owner::Namespace,
            function: None,
            enclosing: Enclosing::default(),
            body_floor: floor,
            block_floor: floor,
            is_quiet: false,
            is_unreachable: false,
            is_unevaluated: false,
        }
    }
}

impl Host for Checker<'_> {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn names(&mut self) -> &mut Names {
        self.names
    }

    fn diagnostics(&mut self) -> &mut Diagnostics {
        self.diagnostics
    }

    fn classify(&mut self, path: &Path) -> NameKind {
        self.name_kind(path)
    }

    fn is_member_template(&mut self, name: Name) -> bool {
        matches!(self.names.text(name), "Load" | "Store") || self.member_templates.contains(&name)
    }

    fn is_dependent(&mut self, qualifiers: &[Token]) -> bool {
        let names = || qualifiers.iter().filter(|token| token.kind == TokenKind::Identifier).map(|token| token.name);
        self.context.in_template
            && names().any(|name| self.symbols.is_parameter(self.context.scope, name))
            && !names().any(|name| matches!(self.lookup(name, Want::TypeOrNamespace), Some(Entity::Record(_))))
    }

    fn pack_matrix(&mut self, position: u32, row_major: bool) {
        if self.orientations.last().is_none_or(|&(last, _)| last < position) {
            self.orientations.push((position, row_major));
        }
    }
}
