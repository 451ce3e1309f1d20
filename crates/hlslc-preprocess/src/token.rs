//! Tokens: what the preprocessor hands to the parser.

use hlslc_source::{Location, Name, Names};

/// A token. Keywords are identifiers whose names are constants, such as `Name::STRUCT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling of an identifier or a literal (with quotes and suffix); `Name::EMPTY` for punctuators.
    pub name: Name,
    pub location: Location,
}

const _: () = assert!(size_of::<Token>() == 12);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// White space or a comment comes before the token.
        const AFTER_SPACE = 1;
        /// The token is the first of its line.
        const STARTS_LINE = 2;
        /// A macro's name met inside its own expansion, which is never expanded.
        const NO_EXPAND = 4;
    }
}

macro_rules! token_kinds {
    ($($punctuator:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            /// The last token of the translation unit.
            End,
            Identifier,
            /// An integer or floating-point literal, unchecked: C's preprocessing number, such as `1.5e-3f`, `0x1Fu`
            /// or `1.#INF`. A swizzle is part of it: `1.xxx` and `0.5f.rr` are one token each.
            Number,
            /// A string literal.
            String,
            /// A character literal.
            Character,
            /// A character that starts no token, or a quote that is not closed. The parser reports it.
            Unknown,
            /// `#pragma pack_matrix`. The name is `Name::ROW_MAJOR` or `Name::COLUMN_MAJOR`. It can stand anywhere.
            PackMatrix,
            /// Another pragma, kept only for `-P`. The name is its text.
            Pragma,
            $(#[doc = concat!("`", $text, "`")] $punctuator,)*
        }

        impl TokenKind {
            /// The spelling, if this is a punctuator.
            pub fn punctuator(self) -> Option<&'static str> {
                match self {
                    $(TokenKind::$punctuator => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LeftParen = "(",
    RightParen = ")",
    LeftBracket = "[",
    RightBracket = "]",
    LeftBrace = "{",
    RightBrace = "}",
    Semicolon = ";",
    Comma = ",",
    Dot = ".",
    Ellipsis = "...",
    Question = "?",
    Colon = ":",
    ColonColon = "::",
    Arrow = "->",
    Plus = "+",
    Minus = "-",
    Star = "*",
    Slash = "/",
    Percent = "%",
    Amp = "&",
    Pipe = "|",
    Caret = "^",
    Tilde = "~",
    Bang = "!",
    Equal = "=",
    Less = "<",
    Greater = ">",
    PlusPlus = "++",
    MinusMinus = "--",
    AmpAmp = "&&",
    PipePipe = "||",
    LessLess = "<<",
    GreaterGreater = ">>",
    EqualEqual = "==",
    BangEqual = "!=",
    LessEqual = "<=",
    GreaterEqual = ">=",
    PlusEqual = "+=",
    MinusEqual = "-=",
    StarEqual = "*=",
    SlashEqual = "/=",
    PercentEqual = "%=",
    AmpEqual = "&=",
    PipeEqual = "|=",
    CaretEqual = "^=",
    LessLessEqual = "<<=",
    GreaterGreaterEqual = ">>=",
    DotStar = ".*",
    ArrowStar = "->*",
    Hash = "#",
    HashHash = "##",
}

impl Token {
    pub fn new(kind: TokenKind, name: Name, location: Location) -> Token {
        Token { kind, flags: TokenFlags::empty(), name, location }
    }

    /// Whether this is the identifier or keyword `name`.
    #[inline]
    pub fn is_word(self, name: Name) -> bool {
        self.name == name && self.kind == TokenKind::Identifier
    }

    /// The token as it is written.
    pub fn spelling(self, names: &Names) -> &str {
        self.kind.punctuator().unwrap_or_else(|| names.text(self.name))
    }
}
