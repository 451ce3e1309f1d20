//! Literals, and how `literal int` and `literal float` become real types.
//!
//! Arithmetic on literal constants is folded at 64 bits. Any other expression of literal type, such as `c ? 1 : 2`,
//! waits until it is used, and is then settled in place to the type that suits the use.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind};
use hlslc_lang::{Constant, LanguageVersion, Object, Operation, Scalar, Type};
use hlslc_preprocess::TokenKind;
use hlslc_source::{Location, Name};
use hlslc_syntax::{Number, NumberError, NumberSuffix, NumberValue, Result, TokenRange, character_value, string_value};
use smallvec::{SmallVec, smallvec};

#[inline]
pub(super) fn is_literal(ty: Type) -> bool {
    ty.is_numeric() && ty.element().is_literal()
}

/// The first of `choices` that holds `value`, or else the last.
fn first_fit(value: i128, choices: &[Scalar]) -> Scalar {
    let fits = |scalar: &&Scalar| match scalar.is_signed() {
        true => (-1 << (scalar.bits() - 1)..1 << (scalar.bits() - 1)).contains(&value),
        false => (0..1 << scalar.bits()).contains(&value),
    };
    *choices.iter().find(fits).unwrap_or(&choices[choices.len() - 1])
}

impl Checker<'_> {
    pub(super) fn number(&mut self, spelling: Name, location: Location) -> Result<ExprId> {
        match self.numbers.get(&spelling) {
            Some(&known) => Ok(self.add_constant(known, location)),
            None => self.new_number(spelling, location),
        }
    }

    fn new_number(&mut self, spelling: Name, location: Location) -> Result<ExprId> {
        let number = match Number::parse(&self.names[spelling]) {
            Ok(number) => number,
            Err(NumberError::Malformed) => return self.fail(location, Message::MalformedNumber(spelling)),
            Err(NumberError::TooLarge) => return self.fail(location, Message::NumberTooLarge(spelling)),
        };
        let Number { value, suffix, swizzle } = number;
        let (lanes, conforms) = (swizzle.len(), !self.is_before(LanguageVersion::V202x));
        let constant = match value {
            NumberValue::Integer { value, is_decimal } => {
                let choices: &[Scalar] = match suffix {
                    NumberSuffix::None if !conforms => &[Scalar::LiteralInt],
                    NumberSuffix::None if is_decimal => &[Scalar::I32, Scalar::I64, Scalar::U64],
                    NumberSuffix::None => &[Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64],
                    NumberSuffix::Unsigned => &[Scalar::U32, Scalar::U64],
                    NumberSuffix::UnsignedLong if !conforms => &[Scalar::U32, Scalar::U64],
                    NumberSuffix::Long if !conforms && is_decimal => &[Scalar::I32, Scalar::I64, Scalar::U64],
                    NumberSuffix::Long if !conforms => &[Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64],
                    NumberSuffix::Long | NumberSuffix::LongLong => &[Scalar::I64, Scalar::U64],
                    _ => &[Scalar::U64],
                };
                Constant::from_bits(first_fit(value.into(), choices), value)
            }
            NumberValue::Float(value) => {
                let scalar = match suffix {
                    NumberSuffix::None if !conforms => Scalar::LiteralFloat,
                    NumberSuffix::Float16 if !self.options.enable_16bit_types => {
                        return self.fail(location, Message::Unavailable(spelling, "needs -enable-16bit-types"));
                    }
                    NumberSuffix::Half | NumberSuffix::Float16 if conforms || self.options.enable_16bit_types => {
                        self.half()
                    }
                    NumberSuffix::Long => Scalar::F64,
                    _ => Scalar::F32,
                };
                Constant::from_float(scalar, value)
            }
        };
        let value = self.add_constant(constant, location);
        match lanes {
            0 | 1 => {
                self.numbers.insert(spelling, constant);
                Ok(value)
            }
            2..=4 => Ok(self.converted(value, Type::vector(constant.scalar, lanes as u32))),
            _ => self.fail(location, Message::MalformedNumber(spelling)),
        }
    }

    pub(super) fn character(&mut self, spelling: Name, location: Location) -> Result<ExprId> {
        let code =
            character_value(&self.names[spelling]).ok_or_else(|| self.report(location, Message::MalformedCharacter))?;
        Ok(self.add_constant(Constant::from_int(Scalar::I32, code.into()), location))
    }

    pub(super) fn string_literal(&mut self, range: TokenRange, location: Location) -> ExprId {
        let mut text = String::new();
        for token in
            self.tokens[range.start as usize..range.end as usize].iter().filter(|it| it.kind == TokenKind::String)
        {
            string_value(&self.names[token.name], &mut text);
        }
        let (text, ty) = (self.names.intern(&text), self.object_type(Object::String));
        self.add(ExprKind::String(text), ty, location)
    }

    /// The operands from which a literal expression takes its type.
    fn literal_parts(&self, value: ExprId) -> SmallVec<[ExprId; 3]> {
        let mut parts = match self.program.expressions[value].kind {
            ExprKind::Conditional { then, otherwise, .. } => smallvec![then, otherwise],
            ExprKind::Comma { second: part, .. }
            | ExprKind::Swizzle { base: part, .. }
            | ExprKind::Index { base: part, .. }
            | ExprKind::Convert(part) => smallvec![part],
            ExprKind::Operation { operands, .. } => SmallVec::from_slice(self.program.expression_list(operands)),
            _ => SmallVec::new(),
        };
        parts.retain(|part| is_literal(self.type_of(*part)));
        parts
    }

    /// Whether a literal expression only picks among constants, so that converting it is converting them.
    fn only_selects(&self, value: ExprId) -> bool {
        let kind = self.program.expressions[value].kind;
        !matches!(kind, ExprKind::Operation { operation, .. } if operation != Operation::Select)
            && self.literal_parts(value).into_iter().all(|part| self.only_selects(part))
    }

    /// The least and greatest of the constants in a literal integer expression, and 0.
    fn literal_range(&self, value: ExprId) -> (i64, i64) {
        let own = self.as_folded(value).map_or(0, Constant::to_int);
        let ranges = self.literal_parts(value).into_iter().map(|part| self.literal_range(part));
        ranges.fold((own.min(0), own.max(0)), |(low, high), (least, most)| (low.min(least), high.max(most)))
    }

    /// The scalar that a literal expression has when nothing asks for another: the first of `integers` that fits.
    pub(super) fn natural_scalar(&self, values: &[ExprId], integers: &[Scalar]) -> Scalar {
        let literals = values.iter().filter(|&&value| is_literal(self.type_of(value)));
        if literals.clone().any(|&value| self.type_of(value).element().is_float()) {
            return Scalar::F32;
        }
        let bounds = literals.flat_map(|&value| <[i64; 2]>::from(self.literal_range(value)));
        let fits =
            |scalar: &Scalar| bounds.clone().all(|bound| first_fit(bound.into(), &[*scalar, Scalar::Bool]) == *scalar);
        integers.iter().copied().find(fits).unwrap_or(Scalar::I64)
    }

    /// The type of `value`, or the one that it would settle to by itself.
    pub fn natural_type(&self, value: ExprId) -> Type {
        let ty = self.type_of(value);
        if is_literal(ty) { ty.with_element(self.natural_scalar(&[value], &[Scalar::I32, Scalar::U32])) } else { ty }
    }

    /// Gives a literal expression its natural type.
    pub fn settled(&mut self, value: ExprId) -> ExprId {
        self.settle_together(&[value]);
        value
    }

    /// Gives the literal expressions among `values` one natural type.
    pub(super) fn settle_together(&mut self, values: &[ExprId]) {
        if values.iter().any(|&value| is_literal(self.type_of(value))) {
            let scalar = self.natural_scalar(values, &[Scalar::I32, Scalar::U32]);
            values.iter().for_each(|&value| self.settle(value, scalar));
        }
    }

    /// Settles a literal expression that is about to be converted to `wanted`.
    pub(super) fn settle_toward(&mut self, value: ExprId, wanted: Scalar) {
        let is_float = self.type_of(value).element().is_float();
        let scalar = match wanted {
            _ if self.only_selects(value) || is_float && wanted.is_float() => wanted,
            Scalar::I64 | Scalar::U64 if !is_float => Scalar::I64,
            _ => self.natural_type(value).element(),
        };
        self.settle(value, scalar);
    }

    fn settle(&mut self, value: ExprId, scalar: Scalar) {
        let Expr { kind, ty, .. } = self.program.expressions[value];
        if !is_literal(ty) {
            return;
        }
        match kind {
            ExprKind::Constant(constant) => {
                self.program.expressions[value].kind = ExprKind::Constant(constant.convert(scalar))
            }
            ExprKind::Convert(part) if self.type_of(part).element() != ty.element() => self.settle_toward(part, scalar),
            _ => self.literal_parts(value).into_iter().for_each(|part| self.settle(part, scalar)),
        }
        self.program.expressions[value].ty = ty.with_element(scalar);
    }
}
