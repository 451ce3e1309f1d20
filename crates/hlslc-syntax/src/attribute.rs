//! Attributes in brackets, and the annotations after a `:`.

use crate::arena::List;
use crate::messages::Message;
use crate::parser::{Parser, Result};
use crate::tree::{Annotation, AnnotationKind, Attribute};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;
use smallvec::SmallVec;

impl Parser<'_> {
    /// Any number of `[a]` and `[[b::c]]`.
    #[inline]
    pub fn attributes(&mut self) -> Result<List<Attribute>> {
        if self.at(T::LeftBracket) { self.attribute_groups(List::EMPTY) } else { Ok(List::EMPTY) }
    }

    /// The attributes of `earlier`, and those that come next.
    pub(crate) fn attribute_groups(&mut self, earlier: List<Attribute>) -> Result<List<Attribute>> {
        let mut attributes = SmallVec::<[Attribute; 4]>::from_slice(&self.host.tree()[earlier]);
        while self.eat(T::LeftBracket) {
            let double = self.eat(T::LeftBracket);
            while !self.at(T::RightBracket) {
                attributes.push(self.attribute()?);
                if !self.eat(T::Comma) {
                    break;
                }
            }
            self.expect(T::RightBracket)?;
            if double {
                self.expect(T::RightBracket)?;
            }
        }
        Ok(self.add_list(&attributes))
    }

    fn attribute(&mut self) -> Result<Attribute> {
        let location = self.token.location;
        let (mut namespace, mut name) = (None, self.word()?);
        if self.eat(T::ColonColon) {
            (namespace, name) = (Some(name), self.word()?);
        }
        let arguments = if self.eat(T::LeftParen) { self.arguments()? } else { List::EMPTY };
        Ok(Attribute { namespace, name, location, arguments })
    }

    /// An identifier or a keyword.
    fn word(&mut self) -> Result<Name> {
        if self.at(T::Identifier) { Ok(self.advance().name) } else { Err(self.expected("an identifier")) }
    }

    /// Any number of `: annotation`, and an effect's `< ... >` among them.
    #[inline]
    pub(crate) fn annotations(&mut self) -> Result<List<Annotation>> {
        if self.at(T::Colon) || self.at(T::Less) { self.annotation_list() } else { Ok(List::EMPTY) }
    }

    fn annotation_list(&mut self) -> Result<List<Annotation>> {
        let mut annotations = SmallVec::<[Annotation; 4]>::new();
        loop {
            if self.at(T::Less) {
                self.skip_effect_annotation()?;
            }
            if !self.eat(T::Colon) {
                return Ok(self.add_list(&annotations));
            }
            let location = self.token.location;
            let kind = match self.token.name {
                Name::REGISTER => self.register()?,
                Name::PACKOFFSET => self.pack_offset()?,
                Name::READ | Name::WRITE if self.peek(1).kind == T::LeftParen => {
                    self.payload_access(&mut annotations)?;
                    continue;
                }
                _ if self.at_semantic() => self.semantic()?,
                _ => AnnotationKind::BitWidth(self.conditional()?),
            };
            annotations.push(Annotation { kind, location });
        }
    }

    /// A lone identifier is taken for a semantic; the checker knows whether it names a bit field's width.
    fn at_semantic(&self) -> bool {
        use T::{Colon, Comma, Equal, Identifier, LeftBrace, LeftParen, Less, RightParen, Semicolon};
        self.at(Identifier)
            && self.token.name != Name::SIZEOF
            && matches!(
                self.peek(1).kind,
                Semicolon | Comma | Colon | RightParen | LeftBrace | Equal | Less | LeftParen | Identifier
            )
    }

    fn semantic(&mut self) -> Result<AnnotationKind> {
        let name = self.advance().name;
        if self.at(T::LeftParen) {
            return Err(self.error(Message::SemanticWithParenthesis(name)));
        }
        Ok(AnnotationKind::Semantic(name))
    }

    fn register(&mut self) -> Result<AnnotationKind> {
        self.advance();
        self.expect(T::LeftParen)?;
        let (mut profile, mut slot, mut offset, mut space) = (None, None, None, None);
        loop {
            let word = self.word()?;
            let text = self.host.names().text(word);
            let is_profile =
                matches!(text.as_bytes(), [b'v' | b'p' | b'g' | b'h' | b'd' | b'c', b's'] | [_, _, b'_', ..]);
            if text.starts_with("space") || slot.is_some() {
                space = Some(word);
            } else if is_profile && profile.is_none() && self.at(T::Comma) {
                profile = Some(word);
            } else {
                slot = Some(word);
                if self.eat(T::LeftBracket) {
                    offset = Some(self.expression()?);
                    self.expect(T::RightBracket)?;
                }
            }
            if space.is_some() || !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightParen)?;
        Ok(AnnotationKind::Register { profile, slot, offset, space })
    }

    fn pack_offset(&mut self) -> Result<AnnotationKind> {
        self.advance();
        self.expect(T::LeftParen)?;
        let register = self.word()?;
        let component = if self.eat(T::Dot) { Some(self.word()?) } else { None };
        self.expect(T::RightParen)?;
        Ok(AnnotationKind::PackOffset { register, component })
    }

    fn payload_access(&mut self, annotations: &mut SmallVec<[Annotation; 4]>) -> Result<()> {
        let write = self.advance().name == Name::WRITE;
        self.advance();
        loop {
            let location = self.token.location;
            let stage = if self.at(T::RightParen) { None } else { Some(self.word()?) };
            annotations.push(Annotation { kind: AnnotationKind::PayloadAccess { write, stage }, location });
            if !self.eat(T::Comma) {
                return self.expect(T::RightParen);
            }
        }
    }
}
