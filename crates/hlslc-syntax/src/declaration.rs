//! The heads of declarations, their declarators and parameters.

use crate::arena::{Id, List};
use crate::messages::Message;
use crate::parser::{Parser, Result, is_identifier};
use crate::tree::*;
use crate::types::PathPlace;
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;
use smallvec::SmallVec;

impl Parser<'_> {
    /// The attributes and the start of a declaration.
    pub fn declaration_head(&mut self) -> Result<(List<Attribute>, DeclarationHead)> {
        let mut attributes = self.attributes()?;
        let location = self.token.location;
        let word = self.token.name;
        let head = match word {
            Name::EMPTY if self.eat(T::Semicolon) => DeclarationHead::Empty,
            Name::NAMESPACE => {
                self.advance();
                DeclarationHead::Namespace { name: self.at_identifier().then(|| self.advance().name), location }
            }
            Name::CBUFFER | Name::TBUFFER => {
                let texture = self.advance().name == Name::TBUFFER;
                let name = self.identifier()?;
                let annotations = self.annotations()?;
                DeclarationHead::Buffer { texture, name: name.name, location: name.location, annotations }
            }
            Name::TEMPLATE => {
                self.advance();
                if self.eat(T::Less) { DeclarationHead::Template } else { self.explicit_instantiation()? }
            }
            Name::USING => self.using(&mut attributes)?,
            Name::STATIC_ASSERT | Name::C_STATIC_ASSERT if self.peek(1).kind == T::LeftParen => self.static_assert()?,
            Name::TECHNIQUE | Name::TECHNIQUE_10 | Name::TECHNIQUE_11 => {
                self.skip_technique()?;
                DeclarationHead::Empty
            }
            Name::PUBLIC | Name::PRIVATE | Name::PROTECTED if self.peek(1).kind == T::Colon => {
                return Err(self.error(Message::NotInHlsl("access specifiers")));
            }
            _ => {
                let ty = self.specifiers()?;
                if let (TypeKind::Name(name), T::LeftParen | T::Equal | T::Colon) = (ty.kind, self.token.kind)
                    && !self.is_type(&Path::simple(name, ty.location))
                {
                    return Err(self.error_at(ty.location, Message::MissingType(name)));
                }
                DeclarationHead::Typed(ty)
            }
        };
        Ok((attributes, head))
    }

    /// That of a function asks for nothing that a call would not.
    fn explicit_instantiation(&mut self) -> Result<DeclarationHead> {
        let head = match self.specifiers()?.kind {
            TypeKind::Record(record) if self.at(T::Semicolon) => {
                self.host.tree()[record].name.map(DeclarationHead::Instantiation)
            }
            _ => self.declarator().map(|_| None)?,
        };
        self.expect(T::Semicolon)?;
        Ok(head.unwrap_or(DeclarationHead::Empty))
    }

    fn using(&mut self, attributes: &mut List<Attribute>) -> Result<DeclarationHead> {
        self.advance();
        let head = if self.eat_word(Name::NAMESPACE) {
            DeclarationHead::UsingNamespace(self.path(PathPlace::Unknown)?)
        } else if matches!(self.peek(1).kind, T::Equal | T::LeftBracket) {
            let name = self.identifier()?;
            *attributes = self.attribute_groups(*attributes)?;
            self.expect(T::Equal)?;
            DeclarationHead::Alias { name: name.name, location: name.location, ty: self.type_name()? }
        } else {
            self.eat_word(Name::TYPENAME);
            DeclarationHead::Using(self.path(PathPlace::Unknown)?)
        };
        self.expect(T::Semicolon)?;
        Ok(head)
    }

    fn static_assert(&mut self) -> Result<DeclarationHead> {
        self.advance();
        self.advance();
        let condition = self.conditional()?;
        let message = if self.eat(T::Comma) { Some(self.conditional()?) } else { None };
        self.expect(T::RightParen)?;
        self.expect(T::Semicolon)?;
        Ok(DeclarationHead::StaticAssert { condition, message })
    }

    /// The next parameter after `template <`, or `None` after the `>`.
    pub fn template_parameter(&mut self, is_first: bool) -> Result<Option<TemplateParameter>> {
        if self.eat(T::Greater) {
            return Ok(None);
        }
        if !is_first {
            self.expect(T::Comma)?;
        }
        if self.token.name == Name::TEMPLATE {
            return Err(self.expected("a type or value parameter (template parameters cannot be templates)"));
        }
        let is_type = matches!(self.token.name, Name::TYPENAME | Name::CLASS)
            && !(is_identifier(self.peek(1)) && matches!(self.peek(2).kind, T::ColonColon | T::Less));
        let value_type = if is_type {
            self.advance();
            None
        } else {
            let ty = self.specifiers()?;
            Some(self.add(ty))
        };
        self.refuse_pointer()?;
        let location = self.token.location;
        let name = self.at_identifier().then(|| self.advance().name);
        let default = match self.eat(T::Equal) {
            true if is_type => Some(self.type_name().map(|ty| TemplateArgument::Type(self.add(ty)))?),
            true => Some(self.template_argument()?),
            false => None,
        };
        Ok(Some(TemplateParameter { name, location, value_type, default }))
    }

    /// The declared name, which is empty for a bit field that only pads.
    #[inline]
    pub fn declarator_name(&mut self) -> Result<Path> {
        self.refuse_pointer()?;
        let is_padding = self.at(T::Colon);
        if is_padding { Ok(Path::simple(Name::EMPTY, self.token.location)) } else { self.path(PathPlace::Unknown) }
    }

    /// A function's declarator, which its body or the end of its declaration must follow.
    pub fn function_declarator(&mut self) -> Result<Declarator> {
        let declarator = self.declarator()?;
        match self.token.kind {
            T::LeftBrace | T::Semicolon | T::Comma => Ok(declarator),
            _ => Err(self.expected("the function's body or ';'")),
        }
    }

    fn declarator(&mut self) -> Result<Declarator> {
        let path = self.declarator_name()?;
        self.declarator_rest(path)
    }

    pub fn declarator_rest(&mut self, path: Path) -> Result<Declarator> {
        let parameters = if self.eat(T::LeftParen) { Some(self.parameters()?) } else { None };
        let is_const = parameters.is_some() && self.eat_word(Name::CONST);
        let dimensions = self.dimensions()?;
        Ok(Declarator { path, dimensions, parameters, is_const, annotations: self.annotations()? })
    }

    /// The parameters after a `(`, and the `)`.
    fn parameters(&mut self) -> Result<List<Parameter>> {
        if self.token.name == Name::VOID && self.peek(1).kind == T::RightParen {
            self.advance();
        }
        let mut parameters = SmallVec::<[Parameter; 8]>::new();
        while !self.eat(T::RightParen) {
            if !parameters.is_empty() && !self.eat(T::Comma) {
                return Err(self.error(Message::ExpectedToken(T::RightParen, self.token)));
            }
            parameters.push(self.parameter()?);
        }
        Ok(self.add_list(&parameters))
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let mut attributes = self.attributes()?;
        self.refuse_pointer()?;
        let ty = self.specifiers()?;
        self.refuse_pointer()?;
        let location = self.token.location;
        let name = self.at_identifier().then(|| self.advance().name);
        let dimensions = self.dimensions()?;
        if self.at(T::LeftBracket) {
            attributes = self.attribute_groups(attributes)?;
        }
        let annotations = self.annotations()?;
        let mut default = None;
        if self.eat(T::Equal) {
            let start = self.cursor.position;
            self.initializer()?;
            default = Some(TokenRange { start, end: self.cursor.position });
        }
        Ok(Parameter { attributes, ty, name, location, dimensions, annotations, default })
    }

    /// What follows a variable's `=`.
    pub fn initializer(&mut self) -> Result<Id<Expression>> {
        let value = self.list_or_assignment()?;
        Ok(self.add(value))
    }

    fn list_or_assignment(&mut self) -> Result<Expression> {
        if !self.at(T::LeftBrace) {
            return self.assignment();
        }
        let location = self.advance().location;
        let mut items = SmallVec::<[Expression; 16]>::new();
        while !self.at(T::RightBrace) {
            items.push(self.nested(false, Self::list_or_assignment)?);
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightBrace)?;
        Ok(Expression { kind: ExpressionKind::List(self.add_list(&items)), location })
    }
}
