//! The arithmetic of `#if`.

use hlslc_source::{Diagnostic, Location, Name, Names};

use crate::messages::Message;
use crate::{Token, TokenKind, limits};

type Evaluated<T = Value> = Result<T, Box<Diagnostic>>;

/// A 64-bit integer.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn number(self, is_unsigned: bool) -> i128 {
        if is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value { bits: value.into(), is_unsigned: false }
    }
}

/// Evaluates a condition whose macros are expanded. `directive` is blamed for what is missing at its end.
pub fn evaluate(tokens: &[Token], names: &Names, directive: Location) -> Evaluated<bool> {
    let end = Token::new(TokenKind::End, Name::EMPTY, directive);
    let mut evaluator = Evaluator { tokens, names, end, depth: 0 };
    let value = evaluator.expression(0, true)?;
    evaluator.expect(TokenKind::End, "an operator")?;
    Ok(value.bits != 0)
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    end: Token,
    depth: u32,
}

const CONDITIONAL: u8 = 1;
const UNARY: u8 = 12;

fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        Comma => 0,
        Question => CONDITIONAL,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        LessLess | GreaterGreater => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

impl Evaluator<'_> {
    fn take(&mut self) -> Token {
        *self.tokens.split_off_first().unwrap_or(&self.end)
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> Evaluated<()> {
        let token = self.take();
        if token.kind == kind { Ok(()) } else { Err(Message::ExpectedInCondition(what).at(token.location).into()) }
    }

    /// Reads operators that bind at least as tightly as `least`. Division by zero is an error only if `is_used`.
    fn expression(&mut self, least: u8, is_used: bool) -> Evaluated {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Message::NestedTooDeeply.at(self.take().location).into());
        }
        let mut left = self.operand(is_used)?;
        while let Some(level) = self.tokens.first().and_then(|token| precedence(token.kind)).filter(|&l| l >= least) {
            let operator = self.take();
            let holds = left.bits != 0;
            left = match operator.kind {
                TokenKind::Question => {
                    let then = self.expression(0, is_used && holds)?;
                    self.expect(TokenKind::Colon, "':'")?;
                    let otherwise = self.expression(CONDITIONAL, is_used && !holds)?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
                }
                TokenKind::AmpAmp => (self.expression(level + 1, is_used && holds)?.bits != 0 && holds).into(),
                TokenKind::PipePipe => (self.expression(level + 1, is_used && !holds)?.bits != 0 || holds).into(),
                kind => match binary(kind, left, self.expression(level + 1, is_used)?) {
                    None if is_used => return Err(Message::DivisionByZero.at(operator.location).into()),
                    result => result.unwrap_or(left),
                },
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, is_used: bool) -> Evaluated {
        let token = self.take();
        Ok(match token.kind {
            TokenKind::Identifier => (token.name == Name::TRUE).into(),
            TokenKind::Number | TokenKind::Character => {
                let text = &self.names[token.name];
                integer(text).ok_or_else(|| Message::BadNumberInCondition(text).at(token.location))?
            }
            TokenKind::LeftParen => {
                let value = self.expression(0, is_used)?;
                self.expect(TokenKind::RightParen, "')'")?;
                value
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.expression(UNARY, is_used)?;
                match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                }
            }
            _ => return Err(Message::ExpectedInCondition("a value").at(token.location).into()),
        })
    }
}

/// Nothing, for a division by zero.
fn binary(operator: TokenKind, left: Value, right: Value) -> Option<Value> {
    use TokenKind::*;
    let is_shift = matches!(operator, LessLess | GreaterGreater);
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let (a, b) = (left.number(is_unsigned), right.number(is_unsigned));
    let number = match operator {
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        LessLess => a << right.bits.min(64),
        GreaterGreater => a >> right.bits.min(64),
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        Percent => a.checked_rem(b)?,
        EqualEqual => return Some((a == b).into()),
        BangEqual => return Some((a != b).into()),
        Less => return Some((a < b).into()),
        Greater => return Some((a > b).into()),
        LessEqual => return Some((a <= b).into()),
        GreaterEqual => return Some((a >= b).into()),
        _ => return Some(right),
    };
    Some(Value { bits: number as u64, is_unsigned })
}

fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let bits = match digits.as_bytes() {
        [b'\'', b'\\', b'n', b'\''] => b'\n'.into(),
        [b'\'', b'\\', b't', b'\''] => b'\t'.into(),
        [b'\'', b'\\', b'0', b'\''] => 0,
        [b'\'', byte, b'\''] | [b'\'', b'\\', byte @ (b'\\' | b'\'' | b'"'), b'\''] => (*byte).into(),
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16).ok()?,
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2).ok()?,
        [b'0', ..] => u64::from_str_radix(digits, 8).ok()?,
        _ => digits.parse().ok()?,
    };
    Some(Value { bits, is_unsigned: text[digits.len()..].contains(['u', 'U']) || bits > i64::MAX as u64 })
}
