//! The table of macros, and the reading of their definitions.

use std::ops::Range;

use hlslc_source::{FileId, Location, Name, Names};
use smallvec::SmallVec;

use crate::lexer::Lexer;
use crate::messages::{self, Message};
use crate::preprocessor::{OpenFile, Preprocessor};
use crate::{Token, TokenFlags, TokenKind, skip};

/// A macro whose expansion the preprocessor computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    File,
    Line,
    Counter,
    IncludeLevel,
    HasInclude,
    /// Clang's tests for features and attributes.
    HasFeature,
    PragmaOperator,
}

const BUILTINS: [(&str, Builtin); 10] = [
    ("__FILE__", Builtin::File),
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::HasFeature),
    ("__has_extension", Builtin::HasFeature),
    ("__has_attribute", Builtin::HasFeature),
    ("__has_builtin", Builtin::HasFeature),
    ("_Pragma", Builtin::PragmaOperator),
];

#[derive(Clone, Copy)]
pub enum Definition {
    Builtin(Builtin),
    /// Most macros are never used, so only their place is kept.
    Unread {
        file: FileId,
        is_function: bool,
    },
    Read(Body),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Body {
    first: u32,
    end: u32,
    /// With the variadic one; none for an object-like macro.
    pub parameter_count: Option<u16>,
    pub is_variadic: bool,
    pub pastes: bool,
}

impl Body {
    /// Indices into [`Macros::pieces`].
    pub fn pieces(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

/// A token of a macro's body, with its part in the expansion.
#[derive(Clone, Copy)]
pub struct Piece {
    pub token: Token,
    pub role: Role,
    /// A `##` stands before it.
    pub pasted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Literal,
    Argument(u8),
    Stringized(u8),
}

#[derive(Clone, Copy)]
pub struct Macro {
    /// Where the text after the name starts, and its length.
    pub start: Location,
    pub length: u32,
    pub definition: Definition,
    /// Being expanded, so that its name stands for itself.
    pub is_active: bool,
}

pub struct Macros {
    /// For each name, its index in `list`, or 0.
    by_name: Vec<u32>,
    list: Vec<Macro>,
    pub pieces: Vec<Piece>,
    /// Each change to `by_name`: the name, and its index on the other side of the change from `time`.
    changes: Vec<(Name, u32)>,
    /// How many of the changes are in force.
    time: usize,
}

impl Macros {
    pub fn new(names: &mut Names) -> Macros {
        let builtin = |builtin| Macro {
            start: Location::NONE,
            length: 0,
            definition: Definition::Builtin(builtin),
            is_active: false,
        };
        let mut list = Vec::with_capacity(128);
        list.push(builtin(Builtin::Line));
        let mut macros = Macros {
            by_name: Vec::with_capacity(1024),
            list,
            pieces: Vec::new(),
            changes: Vec::with_capacity(128),
            time: 0,
        };
        for (text, kind) in BUILTINS {
            macros.define(names.intern(text), builtin(kind));
        }
        macros
    }

    #[inline]
    pub fn is_defined(&self, name: Name) -> bool {
        self.by_name.get(name.index()).is_some_and(|&index| index != 0)
    }

    #[inline]
    pub fn get(&mut self, name: Name) -> Option<&mut Macro> {
        let index = *self.by_name.get(name.index()).filter(|&&index| index != 0)?;
        Some(&mut self.list[index as usize])
    }

    pub fn location(&mut self, name: Name) -> Location {
        self.get(name).map_or(Location::NONE, |found| found.start)
    }

    fn define(&mut self, name: Name, new: Macro) {
        if name.index() >= self.by_name.len() {
            self.by_name.resize(name.index() + 256, 0);
        }
        self.change(name, self.list.len() as u32);
        self.list.push(new);
    }

    pub fn undefine(&mut self, name: Name) {
        if self.is_defined(name) {
            self.change(name, 0);
        }
    }

    fn change(&mut self, name: Name, index: u32) {
        self.changes.push((name, index));
        self.go_to(self.changes.len());
    }

    pub fn time(&self) -> usize {
        self.time
    }

    /// Undoes or redoes definitions, to give the macros as they were at a [`Macros::time`].
    pub fn go_to(&mut self, time: usize) {
        let swap = |(name, other): &mut (Name, u32)| std::mem::swap(&mut self.by_name[name.index()], other);
        if time < self.time {
            self.changes[time..self.time].iter_mut().rev().for_each(swap);
        } else {
            self.changes[self.time..time].iter_mut().for_each(swap);
        }
        self.time = time;
    }
}

type Parameters = SmallVec<[Name; 16]>;

impl Preprocessor<'_> {
    /// Runs a `#define` whose name has been read.
    pub fn define(&mut self, name: Token, file: &mut OpenFile) {
        let lexer = &mut file.lexer;
        let end = skip::line_end(lexer.text.as_bytes(), lexer.offset);
        let new = Macro {
            start: lexer.location(),
            length: (end - lexer.offset) as u32,
            definition: Definition::Unread { file: file.id, is_function: lexer.peek_byte() == b'(' },
            is_active: false,
        };
        // With such a macro, the text no longer shows where a body ends.
        self.deferred.is_enabled =
            self.deferred.is_enabled && skip::has_balanced_braces(&lexer.text.as_bytes()[lexer.offset..end]);
        lexer.offset = end;
        if name.name == Name::DEFINED {
            self.report(name.location, Message::ReservedMacroName("defined"));
            return;
        }
        if let Some(&mut old) = self.macros.get(name.name)
            && !self.are_alike(old, new)
        {
            let message = Message::Redefined(&self.names[name.name]).at(name.location);
            self.diagnostics.push(message).note(old.start, messages::PREVIOUS_DEFINITION);
        }
        self.macros.define(name.name, new);
    }

    fn are_alike(&mut self, a: Macro, b: Macro) -> bool {
        let (Some(a), Some(b)) = (self.body(a), self.body(b)) else { return false };
        let pieces = |body: Body| {
            self.macros.pieces[body.pieces()]
                .iter()
                .map(|p| (p.token.kind, p.token.name, p.token.flags, p.role, p.pasted))
        };
        a.parameter_count == b.parameter_count && a.is_variadic == b.is_variadic && pieces(a).eq(pieces(b))
    }

    /// A macro's body, read now if it has not been. A built-in macro has none.
    #[inline]
    pub fn body(&mut self, of: Macro) -> Option<Body> {
        match of.definition {
            Definition::Builtin(_) => None,
            Definition::Read(body) => Some(body),
            Definition::Unread { file, is_function } => Some(self.read_body(file, of.start, is_function)),
        }
    }

    fn read_body(&mut self, file: FileId, start: Location, is_function: bool) -> Body {
        let text = self.sources.text(file).clone();
        let mut lexer = Lexer::new(text.as_str(), self.sources.start(file));
        lexer.offset = start.offset_from(lexer.start) as usize;
        let mut parameters = Parameters::new();
        let is_variadic = is_function && self.read_parameters(&mut lexer, &mut parameters);
        let parameter = |token: Token| parameters.iter().position(|&name| token.is_word(name)).map(|index| index as u8);
        let first = self.macros.pieces.len();
        let (mut paste, mut pastes) = (None, false);
        loop {
            let token = lexer.next_in_line(self.names);
            let role = match token.kind {
                TokenKind::End => break,
                TokenKind::HashHash if self.macros.pieces.len() == first => {
                    self.report(token.location, Message::PasteAtEdge);
                    continue;
                }
                TokenKind::HashHash => {
                    (paste, pastes) = (Some(token.location), true);
                    continue;
                }
                TokenKind::Hash if is_function => match parameter(lexer.next_in_line(self.names)) {
                    Some(index) => Role::Stringized(index),
                    None => {
                        self.report(token.location, Message::HashWithoutParameter);
                        continue;
                    }
                },
                _ => parameter(token).map_or(Role::Literal, Role::Argument),
            };
            self.macros.pieces.push(Piece { token, role, pasted: paste.take().is_some() });
        }
        if let Some(location) = paste {
            self.report(location, Message::PasteAtEdge);
        }
        if let Some(piece) = self.macros.pieces.get_mut(first) {
            piece.token.flags = TokenFlags::empty();
        }
        let parameter_count = is_function.then_some(parameters.len() as u16);
        Body { first: first as u32, end: self.macros.pieces.len() as u32, parameter_count, is_variadic, pastes }
    }

    /// Reads a parameter list with its parentheses. Returns whether it is variadic.
    fn read_parameters(&mut self, lexer: &mut Lexer, parameters: &mut Parameters) -> bool {
        lexer.offset += 1;
        loop {
            let token = lexer.next_in_line(self.names);
            let mut is_variadic = token.kind == TokenKind::Ellipsis;
            match token.kind {
                TokenKind::RightParen if parameters.is_empty() => return false,
                TokenKind::Identifier | TokenKind::Ellipsis if parameters.len() < crate::limits::PARAMETERS => {}
                TokenKind::Identifier | TokenKind::Ellipsis => {
                    self.report(token.location, Message::TooManyParameters);
                    return false;
                }
                _ => {
                    self.report(token.location, Message::BadParameterList);
                    return false;
                }
            }
            if parameters.contains(&token.name) {
                self.diagnostics.push(Message::DuplicateParameter(&self.names[token.name]).at(token.location));
            }
            parameters.push(if is_variadic { Name::VA_ARGS } else { token.name });
            let mut next = lexer.next_in_line(self.names);
            if next.kind == TokenKind::Ellipsis && !is_variadic {
                is_variadic = true;
                next = lexer.next_in_line(self.names);
            }
            if next.kind == TokenKind::Comma && !is_variadic {
                continue;
            }
            if next.kind != TokenKind::RightParen {
                self.report(next.location, Message::BadParameterList);
            }
            return is_variadic;
        }
    }
}
