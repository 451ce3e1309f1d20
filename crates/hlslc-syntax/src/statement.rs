//! The heads of statements.

use crate::arena::{Id, List};
use crate::parser::{Parser, Result};
use crate::tree::{Attribute, Expression, StatementHead};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::{Location, Name};

impl Parser<'_> {
    /// The attributes and the start of a statement. A declaration keeps its attributes.
    pub fn statement_head(&mut self) -> Result<(List<Attribute>, StatementHead, Location)> {
        let start = self.cursor;
        let attributes = self.attributes()?;
        let location = self.token.location;
        let word = self.token.name;
        let head = match word {
            Name::EMPTY if self.eat(T::Semicolon) => StatementHead::Empty,
            Name::EMPTY if self.at(T::LeftBrace) => StatementHead::Block,
            Name::IF => self.keyword_and(T::LeftParen, StatementHead::If)?,
            Name::SWITCH => self.keyword_and(T::LeftParen, StatementHead::Switch)?,
            Name::WHILE => self.keyword_and(T::LeftParen, StatementHead::While)?,
            Name::FOR => self.keyword_and(T::LeftParen, StatementHead::For)?,
            Name::BREAK => self.keyword_and(T::Semicolon, StatementHead::Break)?,
            Name::CONTINUE => self.keyword_and(T::Semicolon, StatementHead::Continue)?,
            Name::DISCARD => self.keyword_and(T::Semicolon, StatementHead::Discard)?,
            Name::DEFAULT => self.keyword_and(T::Colon, StatementHead::Default)?,
            Name::DO => {
                self.advance();
                StatementHead::Do
            }
            Name::CASE => {
                self.advance();
                let value = self.conditional()?;
                self.expect(T::Colon)?;
                StatementHead::Case(value)
            }
            Name::RETURN => {
                self.advance();
                StatementHead::Return(self.optional_expression(T::Semicolon)?)
            }
            _ if self.at_declaration()? => {
                self.seek(start);
                StatementHead::Declaration
            }
            _ => {
                let value = self.expression()?;
                self.expect(T::Semicolon)?;
                StatementHead::Expression(value)
            }
        };
        Ok((attributes, head, location))
    }

    fn keyword_and(&mut self, next: T, head: StatementHead) -> Result<StatementHead> {
        self.advance();
        self.expect(next).map(|()| head)
    }

    /// Whether a declaration starts here. Consumes nothing.
    pub fn at_declaration(&mut self) -> Result<bool> {
        match self.token.name {
            Name::USING | Name::TEMPLATE | Name::CBUFFER | Name::TBUFFER | Name::NAMESPACE => Ok(true),
            Name::STATIC_ASSERT | Name::C_STATIC_ASSERT => Ok(self.peek(1).kind == T::LeftParen),
            _ => self.at_type(),
        }
    }

    /// An expression or nothing, and then `end`.
    pub fn optional_expression(&mut self, end: T) -> Result<Option<Id<Expression>>> {
        let value = if self.at(end) { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(value)
    }

    /// The `while (condition);` after the body of a `do`.
    pub fn do_while(&mut self) -> Result<Id<Expression>> {
        if !self.eat_word(Name::WHILE) {
            return Err(self.expected("'while'"));
        }
        self.expect(T::LeftParen)?;
        let condition = self.expression()?;
        self.expect(T::RightParen)?;
        self.expect(T::Semicolon).map(|()| condition)
    }
}
