//! Expressions, by precedence climbing.

use crate::arena::{Id, List};
use crate::messages::Message;
use crate::parser::{Parser, Result};
use crate::tree::{BinaryOperator as B, ExpressionKind as E, UnaryOperator as U};
use crate::tree::{Expression, Modifiers, Path, TokenRange, TypeKind, TypeSyntax};
use crate::types::PathPlace;
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;
use smallvec::SmallVec;

fn binary_operator(kind: T) -> Option<B> {
    Some(match kind {
        T::Star => B::Multiply,
        T::Slash => B::Divide,
        T::Percent => B::Remainder,
        T::Plus => B::Add,
        T::Minus => B::Subtract,
        T::LessLess => B::ShiftLeft,
        T::GreaterGreater => B::ShiftRight,
        T::Less => B::Less,
        T::Greater => B::Greater,
        T::LessEqual => B::LessEqual,
        T::GreaterEqual => B::GreaterEqual,
        T::EqualEqual => B::Equal,
        T::BangEqual => B::NotEqual,
        T::Amp => B::BitAnd,
        T::Caret => B::BitXor,
        T::Pipe => B::BitOr,
        T::AmpAmp => B::And,
        T::PipePipe => B::Or,
        _ => return None,
    })
}

/// `Some(None)` for plain `=`.
fn assignment_operator(kind: T) -> Option<Option<B>> {
    Some(Some(match kind {
        T::Equal => return Some(None),
        T::StarEqual => B::Multiply,
        T::SlashEqual => B::Divide,
        T::PercentEqual => B::Remainder,
        T::PlusEqual => B::Add,
        T::MinusEqual => B::Subtract,
        T::LessLessEqual => B::ShiftLeft,
        T::GreaterGreaterEqual => B::ShiftRight,
        T::AmpEqual => B::BitAnd,
        T::CaretEqual => B::BitXor,
        T::PipeEqual => B::BitOr,
        _ => return None,
    }))
}

impl Parser<'_> {
    /// A whole expression, with commas.
    pub fn expression(&mut self) -> Result<Id<Expression>> {
        let value = self.comma()?;
        Ok(self.add(value))
    }

    /// An expression without commas or assignments.
    pub(crate) fn conditional(&mut self) -> Result<Id<Expression>> {
        let value = self.ternary()?;
        Ok(self.add(value))
    }

    fn comma(&mut self) -> Result<Expression> {
        let mut left = self.assignment()?;
        while self.at(T::Comma) {
            let location = self.advance().location;
            let right = self.assignment()?;
            left = Expression { kind: E::Comma(self.add(left), self.add(right)), location };
        }
        Ok(left)
    }

    pub(crate) fn assignment(&mut self) -> Result<Expression> {
        let left = self.ternary()?;
        let Some(operator) = assignment_operator(self.token.kind) else { return Ok(left) };
        let location = self.advance().location;
        let right = self.nested(self.in_angles, Self::assignment)?;
        Ok(Expression { kind: E::Assign(operator, self.add(left), self.add(right)), location })
    }

    fn ternary(&mut self) -> Result<Expression> {
        let condition = self.binary(0)?;
        if !self.at(T::Question) {
            return Ok(condition);
        }
        let location = self.advance().location;
        let yes = self.nested(false, Self::expression)?;
        self.expect(T::Colon)?;
        let no = self.nested(self.in_angles, Self::assignment)?;
        Ok(Expression { kind: E::Conditional(self.add(condition), yes, self.add(no)), location })
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expression> {
        let mut left = self.unary()?;
        while let Some(operator) = binary_operator(self.token.kind)
            && operator.precedence() > floor
            && !(self.in_angles && matches!(operator, B::Greater | B::ShiftRight))
        {
            let location = self.advance().location;
            let right = self.binary(operator.precedence())?;
            left = Expression { kind: E::Binary(operator, self.add(left), self.add(right)), location };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression> {
        let operator = match self.token.kind {
            T::Plus => U::Plus,
            T::Minus => U::Minus,
            T::Bang => U::Not,
            T::Tilde => U::Complement,
            T::PlusPlus => U::PreIncrement,
            T::MinusMinus => U::PreDecrement,
            T::Star | T::Amp => return Err(self.error(Message::NotInHlsl("pointers"))),
            T::LeftParen => return self.cast_or_group(),
            T::Identifier if self.token.name == Name::SIZEOF => return self.size_of(),
            _ => return self.primary().and_then(|value| self.postfix(value)),
        };
        let location = self.advance().location;
        Ok(Expression { kind: E::Unary(operator, self.operand()?), location })
    }

    fn operand(&mut self) -> Result<Id<Expression>> {
        let value = self.nested(self.in_angles, Self::unary)?;
        Ok(self.add(value))
    }

    /// A type and a `)`, after a `(`.
    fn parenthesized_type(&mut self) -> Result<Id<TypeSyntax>> {
        let ty = self.nested(false, Self::type_name)?;
        self.expect(T::RightParen)?;
        Ok(self.add(ty))
    }

    fn cast_or_group(&mut self) -> Result<Expression> {
        let location = self.advance().location;
        if self.at_type()? {
            let ty = self.parenthesized_type()?;
            return Ok(Expression { kind: E::Cast(ty, self.operand()?), location });
        }
        self.group()
    }

    /// An expression in parentheses, after the `(`.
    fn group(&mut self) -> Result<Expression> {
        let value = self.nested(false, Self::comma)?;
        self.expect(T::RightParen)?;
        self.postfix(value)
    }

    fn size_of(&mut self) -> Result<Expression> {
        let location = self.advance().location;
        let kind = if !self.eat(T::LeftParen) {
            E::SizeOf(self.operand()?)
        } else if self.at_type()? {
            E::SizeOfType(self.parenthesized_type()?)
        } else {
            E::SizeOf(self.group().map(|value| self.add(value))?)
        };
        Ok(Expression { kind, location })
    }

    fn primary(&mut self) -> Result<Expression> {
        let location = self.token.location;
        let kind = match (self.token.kind, self.token.name) {
            (T::Number, _) => E::Number(self.advance().name),
            (T::Character, _) => E::Character(self.advance().name),
            (T::String, _) => {
                let start = self.cursor.position;
                while self.eat(T::String) {}
                E::String(TokenRange { start, end: self.cursor.position })
            }
            (T::Identifier, Name::TRUE | Name::FALSE) => E::Bool(self.advance().name == Name::TRUE),
            (T::Identifier, Name::THIS) => {
                self.advance();
                E::This
            }
            (T::Identifier, Name::TYPENAME | Name::UNSIGNED | Name::SNORM | Name::UNORM | Name::VOID) => {
                let ty = self.specifiers()?;
                self.construct(ty)?
            }
            (T::Identifier, Name::OPERATOR) | (T::ColonColon, _) => self.named()?,
            _ if self.at_identifier() => self.named()?,
            (T::LeftBrace, _) => return Err(self.error(Message::NotInHlsl("lists in braces outside initialisers"))),
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expression { kind, location })
    }

    /// A name, or a constructor that starts with one.
    fn named(&mut self) -> Result<E> {
        let path = self.path(PathPlace::Unknown)?;
        let is_simple = !path.is_qualified() && path.last.arguments.is_none();
        if self.at(T::LeftParen) && self.is_type(&path) {
            let kind = if is_simple { TypeKind::Name(path.last.name) } else { TypeKind::Path(self.add(path)) };
            let location = path.last.location;
            return self.construct(TypeSyntax {
                kind,
                location,
                modifiers: Modifiers::empty(),
                dimensions: List::EMPTY,
            });
        }
        Ok(if is_simple { E::Name(path.last.name) } else { E::Path(self.add(path)) })
    }

    fn construct(&mut self, ty: TypeSyntax) -> Result<E> {
        self.expect(T::LeftParen)?;
        Ok(E::Construct(self.add(ty), self.arguments()?))
    }

    /// The arguments after a `(`, and the `)`.
    pub(crate) fn arguments(&mut self) -> Result<List<Expression>> {
        let mut arguments = SmallVec::<[Expression; 6]>::new();
        if !self.at(T::RightParen) {
            loop {
                arguments.push(self.nested(false, Self::assignment)?);
                if !self.eat(T::Comma) {
                    break;
                }
            }
        }
        self.expect(T::RightParen)?;
        Ok(self.add_list(&arguments))
    }

    fn postfix(&mut self, mut value: Expression) -> Result<Expression> {
        loop {
            let mut location = self.token.location;
            let kind = match self.token.kind {
                T::LeftParen => {
                    self.advance();
                    location = value.location;
                    E::Call(self.add(value), self.arguments()?)
                }
                T::LeftBracket => {
                    self.advance();
                    let index = self.nested(false, Self::expression)?;
                    self.expect(T::RightBracket)?;
                    E::Index(self.add(value), index)
                }
                T::Dot => {
                    self.advance();
                    location = self.token.location;
                    let object = self.add(value);
                    self.member(object)?
                }
                T::PlusPlus | T::MinusMinus => {
                    let up = self.advance().kind == T::PlusPlus;
                    E::Unary(if up { U::PostIncrement } else { U::PostDecrement }, self.add(value))
                }
                T::Arrow => return Err(self.error(Message::NotInHlsl("'->' operator; use '.'"))),
                _ => return Ok(value),
            };
            value = Expression { kind, location };
        }
    }

    /// What follows a `.`.
    fn member(&mut self, object: Id<Expression>) -> Result<E> {
        let marked = self.eat_word(Name::TEMPLATE);
        if self.peek(1).kind == T::ColonColon {
            let path = self.path(PathPlace::Unknown)?;
            return Ok(E::MemberPath(object, self.add(path)));
        }
        let mut last = self.segment()?;
        if !self.at(T::Less) || !(marked || self.host.is_member_template(last.name) && self.at_template_call()) {
            return Ok(E::Member(object, last.name));
        }
        last.arguments = Some(self.template_arguments()?);
        Ok(E::MemberPath(object, self.add(Path { global: false, qualifiers: List::EMPTY, last })))
    }

    /// Whether the `<` here has a matching `>` with a `(` after it. The object's type is not known yet, and a field
    /// may have the name of another type's method template.
    fn at_template_call(&self) -> bool {
        let (mut angles, mut parentheses) = (0, 0);
        for pair in self.tokens[self.cursor.position as usize..].windows(2) {
            match pair[0].kind {
                T::LeftParen => parentheses += 1,
                T::RightParen if parentheses > 0 => parentheses -= 1,
                T::RightParen | T::Semicolon | T::LeftBrace => return false,
                _ if parentheses > 0 => {}
                T::Less => angles += 1,
                T::Greater => angles -= 1,
                T::GreaterGreater => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return pair[1].kind == T::LeftParen;
            }
        }
        false
    }
}
