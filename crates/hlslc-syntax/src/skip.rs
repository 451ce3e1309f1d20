//! Passing over tokens without parsing them: bodies that wait, effect syntax, and recovery after an error.

use crate::messages::{EFFECT_SYNTAX, Message};
use crate::parser::{Cursor, Parser, Result};
use crate::tree::TokenRange;
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;

impl Parser<'_> {
    /// Passes over `{ ... }`.
    pub fn skip_braces(&mut self) -> Result<TokenRange> {
        if !self.at(T::LeftBrace) {
            return Err(self.error(Message::ExpectedToken(T::LeftBrace, self.token)));
        }
        let start = self.cursor.position;
        let mut depth = 0;
        for (token, position) in self.tokens[start as usize..].iter().zip(start..) {
            depth += i32::from(token.kind == T::LeftBrace) - i32::from(token.kind == T::RightBrace);
            if depth == 0 {
                self.seek(Cursor::at(position + 1));
                return Ok(TokenRange { start, end: position + 1 });
            }
            if token.kind == T::PackMatrix {
                self.host.pack_matrix(position, token.name == Name::ROW_MAJOR);
            }
        }
        let end = self.tokens[self.tokens.len() - 1];
        Err(self.error(Message::ExpectedToken(T::RightBrace, end)))
    }

    /// Passes over the initialiser of a declaration's last variable, up to the `;`. Stays put if more may follow.
    pub fn skip_last_initializer(&mut self) -> Option<TokenRange> {
        let start = self.cursor.position;
        let mut depth = 0;
        for (token, end) in self.tokens[start as usize..].iter().zip(start..) {
            match token.kind {
                T::LeftBrace | T::LeftParen | T::LeftBracket => depth += 1,
                T::RightBrace | T::RightParen | T::RightBracket => depth -= 1,
                T::Semicolon if depth == 0 => {
                    self.seek(Cursor::at(end));
                    return Some(TokenRange { start, end });
                }
                T::Comma if depth == 0 => break,
                T::Semicolon | T::PackMatrix => break,
                _ => {}
            }
        }
        None
    }

    /// Passes over the declaration or statement that begins at `start`, in which there was an error.
    pub fn recover(&mut self, start: Cursor) {
        self.seek(Cursor::at(start.position));
        let is_loop = self.token.name == Name::FOR || self.at(T::LeftBracket);
        let (mut braces, mut parentheses) = (0, 0);
        loop {
            if self.at(T::End) || self.at(T::RightBrace) && braces == 0 && self.cursor.position > start.position {
                return;
            }
            let ended = match self.advance().kind {
                T::LeftBrace => {
                    braces += 1;
                    false
                }
                T::LeftParen => {
                    parentheses += 1;
                    false
                }
                T::RightParen => {
                    parentheses -= 1;
                    false
                }
                T::RightBrace => {
                    braces -= 1;
                    braces <= 0 && !self.at(T::Semicolon) && !self.at(T::Comma) && !self.at(T::RightParen)
                }
                T::Semicolon => braces == 0 && (parentheses <= 0 || !is_loop),
                _ => false,
            };
            if ended && self.token.name != Name::ELSE {
                return;
            }
        }
    }

    pub(crate) fn warn_of_effect_syntax(&mut self) {
        self.host.diagnostics().warning("effects-syntax", self.token.location, EFFECT_SYNTAX);
    }

    /// Passes over an effect's `< ... >`.
    pub(crate) fn skip_effect_annotation(&mut self) -> Result<()> {
        self.warn_of_effect_syntax();
        while !self.at(T::Greater) && !self.at(T::End) {
            self.advance();
        }
        self.expect(T::Greater)
    }

    /// Passes over `{ Filter = ...; }` or `= sampler_state { ... }`, if one comes next.
    pub fn skip_effect_state(&mut self) -> Result<()> {
        if self.at(T::Equal) && self.peek(1).name == Name::SAMPLER_STATE {
            self.advance();
            self.advance();
        } else if !self.at(T::LeftBrace) {
            return Ok(());
        }
        self.warn_of_effect_syntax();
        self.skip_braces().map(drop)
    }

    /// Passes over `technique Name < ... > { ... }`.
    pub(crate) fn skip_technique(&mut self) -> Result<()> {
        self.warn_of_effect_syntax();
        while !self.at(T::LeftBrace) && !self.at(T::End) {
            self.advance();
        }
        self.skip_braces().map(drop)
    }

    /// Passes over a function from its `(`, and gives its body if it has one. Stops before a prototype's `;` or `,`.
    pub fn skip_function(&mut self) -> Result<Option<TokenRange>> {
        let mut depth = 0;
        for (token, position) in self.tokens[self.cursor.position as usize..].iter().zip(self.cursor.position..) {
            match token.kind {
                T::LeftParen => depth += 1,
                T::RightParen => depth -= 1,
                T::PackMatrix => self.host.pack_matrix(position, token.name == Name::ROW_MAJOR),
                T::LeftBrace | T::Comma if depth > 0 => {}
                T::LeftBrace | T::Comma | T::Semicolon | T::End => {
                    self.seek(Cursor::at(position));
                    break;
                }
                _ => {}
            }
        }
        if depth > 0 {
            return Err(self.error(Message::ExpectedToken(T::RightParen, self.token)));
        }
        self.at(T::LeftBrace).then(|| self.skip_braces()).transpose()
    }

    pub fn skip_to_semicolon(&mut self) -> Result<()> {
        while !self.at(T::Semicolon) && !self.at(T::End) {
            self.advance();
        }
        self.expect(T::Semicolon)
    }
}
