//! The wording of syntax errors.

use crate::MAX_BRACKET_DEPTH;
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Name, Names};

pub(crate) const EFFECT_SYNTAX: &str = "effect syntax is deprecated and ignored";

pub(crate) enum Message {
    Expected(&'static str, Token),
    ExpectedToken(TokenKind, Token),
    /// A C++ feature, in the plural.
    NotInHlsl(&'static str),
    MissingType(Name),
    MissingTemplate(Name),
    ConversionOperator,
    SemanticWithParenthesis(Name),
    TooDeep,
}

impl Message {
    pub(crate) fn text(&self, names: &Names) -> String {
        let found = |token: Token| match token.kind {
            TokenKind::End => "the end of the file".to_owned(),
            _ => format!("'{}'", token.spelling(names).escape_debug()),
        };
        match *self {
            Self::Expected(what, token) => format!("expected {what}, found {}", found(token)),
            Self::ExpectedToken(kind, token) => {
                format!("expected '{}', found {}", kind.punctuator().unwrap_or_default(), found(token))
            }
            Self::NotInHlsl(feature) => format!("HLSL has no {feature}"),
            Self::MissingType(name) => format!("'{}' is declared without a type", &names[name]),
            Self::MissingTemplate(name) => {
                format!("write 'template' before '{}', because what holds it depends on a parameter", &names[name])
            }
            Self::ConversionOperator => "conversion operators cannot be overloaded".to_owned(),
            Self::SemanticWithParenthesis(name) => {
                format!("the semantic '{}' takes no arguments; did you mean 'register' or 'packoffset'?", &names[name])
            }
            Self::TooDeep => format!("brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}"),
        }
    }
}
