//! `#pragma` and `_Pragma`.

use std::ops::Range;

use hlslc_source::{Location, Name, WarningChange, WarningLevel};

use crate::directive::rest_of_line;
use crate::expand::unquote;
use crate::lexer::Lexer;
use crate::messages::Message;
use crate::preprocessor::{Fallible, Preprocessor};
use crate::{Token, TokenKind};

impl Preprocessor<'_> {
    /// Runs the pragma on the rest of the line. Unknown ones are for other tools, and are ignored.
    pub fn pragma(&mut self, location: Location, lexer: &mut Lexer) {
        let text = rest_of_line(&mut { *lexer });
        let line = self.read_line(lexer);
        let tokens: smallvec::SmallVec<[Token; 8]> = self.output.drain(line).collect();
        let Some((word, rest)) = tokens.split_first() else { return };
        match word.name {
            Name::ONCE => return self.includes.mark_once(),
            Name::PACK_MATRIX if !self.options.keep_pragmas => self.pack_matrix(location, rest),
            Name::DXC if rest.first().is_some_and(|token| token.is_word(Name::DIAGNOSTIC)) => {
                match self.warning_change(&rest[1..]) {
                    Some(change) => self.diagnostics.add_pragma(location, change),
                    None => {
                        _ = self
                            .report(location, Message::BadPragma("push, pop, or ignored, warning or error \"-Wname\""))
                    }
                }
            }
            Name::MESSAGE => {
                let strings = rest.iter().filter(|token| token.kind == TokenKind::String);
                let message: String = strings.map(|token| unquote(&self.names[token.name])).collect();
                self.report(location, Message::UserRemark(&message));
            }
            _ => {}
        }
        if self.options.keep_pragmas {
            self.output.push(Token::new(TokenKind::Pragma, self.names.intern(text), location));
        }
    }

    fn pack_matrix(&mut self, location: Location, tokens: &[Token]) {
        use TokenKind::{LeftParen, RightParen};
        match *tokens {
            [
                Token { kind: LeftParen, .. },
                Token { name: order @ (Name::ROW_MAJOR | Name::COLUMN_MAJOR), .. },
                Token { kind: RightParen, .. },
                ..,
            ] => self.output.push(Token::new(TokenKind::PackMatrix, order, location)),
            _ => _ = self.report(location, Message::BadPragma("(row_major) or (column_major)")),
        }
    }

    fn warning_change(&self, tokens: &[Token]) -> Option<WarningChange> {
        let level = match tokens.first()?.name {
            Name::PUSH => return Some(WarningChange::Push),
            Name::POP => return Some(WarningChange::Pop),
            Name::IGNORED => WarningLevel::Ignored,
            Name::WARNING => WarningLevel::NeverError,
            Name::ERROR => WarningLevel::Error,
            _ => return None,
        };
        let name = self.names[tokens.get(1)?.name].strip_prefix("\"-W")?.strip_suffix('"')?;
        Some(WarningChange::Set(name.to_owned(), level))
    }

    /// Runs `_Pragma`, whose operand is the end of `output`.
    pub fn pragma_operator(&mut self, operator: Token, operand: Range<usize>) -> Fallible {
        let expanded = self.expand_alone(operand.clone())?;
        let text = match self.output[expanded] {
            [Token { kind: TokenKind::String, name, .. }] => Some(unquote(&self.names[name])),
            _ => None,
        };
        self.output.truncate(operand.start);
        match text {
            Some(text) => self.pragma(operator.location, &mut Lexer::new(&text, Location::NONE)),
            None => _ = self.report(operator.location, Message::BadPragmaOperator),
        }
        Ok(())
    }
}
