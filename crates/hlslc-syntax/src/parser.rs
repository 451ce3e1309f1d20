//! The parser's state, and the steps that all parts of the grammar share.

use crate::arena::{Id, List, Node, Tree};
use crate::messages::Message;
use crate::tree::Path;
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Diagnostics, Location, Name, Names};

/// How deeply brackets, prefix operators and template arguments may nest.
pub const MAX_BRACKET_DEPTH: u32 = 1024;

/// An error that is already among the diagnostics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

pub type Result<T> = std::result::Result<T, Reported>;

/// What a name means, as far as the grammar depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// A type that takes template arguments.
    TypeTemplate,
    FunctionTemplate,
    /// Anything else, also an unknown name or one that depends on a template's parameters.
    Other,
}

/// What the parser needs from the checker.
pub trait Host {
    fn tree(&mut self) -> &mut Tree;
    fn names(&mut self) -> &mut Names;
    fn diagnostics(&mut self) -> &mut Diagnostics;
    /// What `path` means here. The last segment's template arguments are left aside.
    fn classify(&mut self, path: &Path) -> NameKind;
    /// Whether some type has a method template of this name, so that `.name <` may open template arguments.
    fn is_member_template(&mut self, name: Name) -> bool;
    /// Whether the qualifiers of a name depend on a template's parameters, and name no instance that is being read.
    fn is_dependent(&mut self, qualifiers: &[Token]) -> bool;
    /// Called on passing the `#pragma pack_matrix` at token `position`, maybe more than once.
    fn pack_matrix(&mut self, position: u32, row_major: bool);
}

/// A place among the tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub position: u32,
    /// Whether the first `>` of the token there has closed template arguments.
    split: bool,
}

impl Cursor {
    pub fn at(position: u32) -> Cursor {
        Cursor { position, split: false }
    }
}

/// Parses from a [`Cursor`]. It holds no other lasting state, so the checker makes one for each turn.
pub struct Parser<'a> {
    pub(crate) tokens: &'a [Token],
    pub(crate) host: &'a mut dyn Host,
    pub(crate) cursor: Cursor,
    /// The token at the cursor.
    pub(crate) token: Token,
    /// Inside template arguments and outside brackets, where `>` is no operator.
    pub(crate) in_angles: bool,
    /// The last compound path, with its start and end. Going back over it must not parse it again, or nested
    /// template arguments would take exponential time.
    pub(crate) last_path: Option<(Cursor, Path, Cursor)>,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// `tokens` ends with [`TokenKind::End`].
    #[inline]
    pub fn new(tokens: &'a [Token], cursor: Cursor, host: &'a mut dyn Host) -> Parser<'a> {
        let token = tokens[cursor.position as usize];
        let mut parser = Parser { tokens, host, cursor, token, in_angles: false, last_path: None, depth: 0 };
        if cursor.split || token.kind == TokenKind::PackMatrix {
            parser.seek(cursor);
        }
        parser
    }

    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    pub(crate) fn seek(&mut self, cursor: Cursor) {
        self.cursor = cursor;
        self.token = self.tokens[cursor.position as usize];
        if cursor.split {
            self.token.kind = TokenKind::Greater;
        }
        while self.token.kind == TokenKind::PackMatrix {
            self.host.pack_matrix(self.cursor.position, self.token.name == Name::ROW_MAJOR);
            self.cursor.position += 1;
            self.token = self.tokens[self.cursor.position as usize];
        }
    }

    /// Consumes the current token and returns it.
    #[inline]
    pub(crate) fn advance(&mut self) -> Token {
        let token = self.token;
        if token.kind != TokenKind::End {
            self.cursor = Cursor::at(self.cursor.position + 1);
            self.token = self.tokens[self.cursor.position as usize];
            if self.token.kind == TokenKind::PackMatrix {
                self.seek(self.cursor);
            }
        }
        token
    }

    #[inline]
    pub(crate) fn peek(&self, ahead: u32) -> Token {
        self.tokens[((self.cursor.position + ahead) as usize).min(self.tokens.len() - 1)]
    }

    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub fn eat_word(&mut self, word: Name) -> bool {
        let found = self.token.name == word;
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(kind)) }
    }

    /// A missing `;` is blamed on the line that lacks it, not on the next.
    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Reported {
        let message = Message::ExpectedToken(kind, self.token);
        match self.cursor.position.checked_sub(1) {
            Some(before) if kind == TokenKind::Semicolon => {
                self.error_at(self.tokens[before as usize].location, message)
            }
            _ => self.error(message),
        }
    }

    /// Consumes the `>` that closes template arguments, which may be half of a `>>`.
    pub(crate) fn close_angle(&mut self) -> Result<()> {
        if !self.at(TokenKind::GreaterGreater) {
            return self.expect(TokenKind::Greater);
        }
        self.seek(Cursor { split: true, ..self.cursor });
        Ok(())
    }

    #[inline]
    pub(crate) fn at_identifier(&self) -> bool {
        is_identifier(self.token)
    }

    #[inline]
    pub(crate) fn identifier(&mut self) -> Result<Token> {
        if self.at_identifier() { Ok(self.advance()) } else { Err(self.expected("an identifier")) }
    }

    #[cold]
    pub(crate) fn expected(&mut self, what: &'static str) -> Reported {
        self.error(Message::Expected(what, self.token))
    }

    #[cold]
    pub(crate) fn error(&mut self, message: Message) -> Reported {
        self.error_at(self.token.location, message)
    }

    #[cold]
    pub(crate) fn error_at(&mut self, location: Location, message: Message) -> Reported {
        let text = message.text(self.host.names());
        self.host.diagnostics().error(location, text);
        Reported
    }

    /// Runs `parse` one level deeper, with `>` an operator or not.
    pub(crate) fn nested<T>(&mut self, in_angles: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_BRACKET_DEPTH {
            return Err(self.error(Message::TooDeep));
        }
        self.depth += 1;
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = parse(self);
        self.in_angles = outer;
        self.depth -= 1;
        result
    }

    pub(crate) fn add<T: Node>(&mut self, node: T) -> Id<T> {
        self.host.tree().add(node)
    }

    pub(crate) fn add_list<T: Node>(&mut self, nodes: &[T]) -> List<T> {
        if nodes.is_empty() { List::EMPTY } else { self.host.tree().add_list(nodes) }
    }
}

/// Whether `token` is a word that can name something.
#[inline]
pub(crate) fn is_identifier(token: Token) -> bool {
    token.kind == TokenKind::Identifier && !token.name.is_between(Name::IF, Name::LAST_RESERVED)
}
