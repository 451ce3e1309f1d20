//! Types, their modifiers, qualified names and template arguments.

use crate::arena::List;
use crate::messages::Message;
use crate::parser::{NameKind, Parser, Result, is_identifier};
use crate::tree::*;
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;
use smallvec::SmallVec;

fn modifier(name: Name) -> Option<Modifiers> {
    Some(match name {
        Name::CONST => Modifiers::CONST,
        Name::STATIC => Modifiers::STATIC,
        Name::EXTERN => Modifiers::EXTERN,
        Name::UNIFORM => Modifiers::UNIFORM,
        Name::GROUPSHARED => Modifiers::GROUPSHARED,
        Name::SHARED => Modifiers::SHARED,
        Name::VOLATILE => Modifiers::VOLATILE,
        Name::INLINE => Modifiers::INLINE,
        Name::EXPORT => Modifiers::EXPORT,
        Name::TYPEDEF => Modifiers::TYPEDEF,
        Name::PRECISE => Modifiers::PRECISE,
        Name::IN => Modifiers::IN,
        Name::OUT => Modifiers::OUT,
        Name::INOUT => Modifiers::IN.union(Modifiers::OUT),
        Name::ROW_MAJOR => Modifiers::ROW_MAJOR,
        Name::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        Name::SNORM => Modifiers::SNORM,
        Name::UNORM => Modifiers::UNORM,
        Name::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        Name::REORDERCOHERENT => Modifiers::REORDERCOHERENT,
        Name::LINEAR => Modifiers::LINEAR,
        Name::CENTROID => Modifiers::CENTROID,
        Name::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        Name::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        Name::SAMPLE => Modifiers::SAMPLE,
        Name::CENTER => Modifiers::CENTER,
        Name::POINT => Modifiers::POINT,
        Name::LINE => Modifiers::LINE,
        Name::TRIANGLE => Modifiers::TRIANGLE,
        Name::LINEADJ => Modifiers::LINEADJ,
        Name::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        Name::INDICES => Modifiers::INDICES,
        Name::VERTICES => Modifiers::VERTICES,
        Name::PRIMITIVES => Modifiers::PRIMITIVES,
        Name::PAYLOAD => Modifiers::PAYLOAD,
        Name::UNSIGNED => Modifiers::UNSIGNED,
        _ => return None,
    })
}

/// The keyword of the first of `modifiers`.
pub fn modifier_spelling(modifiers: Modifiers) -> String {
    modifiers.iter_names().next().map(|(name, _)| name.to_lowercase()).unwrap_or_default()
}

/// Where a path stands, which decides what a `<` after one of its names means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathPlace {
    /// Only a type can stand here, so `<` opens template arguments.
    Type,
    /// `<` opens template arguments if the name before it is a template.
    Unknown,
}

impl Parser<'_> {
    /// The modifier at the cursor. Words such as `sample` and `payload` are modifiers only if a type follows.
    #[inline]
    fn leading_modifier(&self) -> Option<Modifiers> {
        let found = modifier(self.token.name)?;
        let type_follows = || {
            self.peek(1).kind == T::Identifier && matches!(self.peek(2).kind, T::Identifier | T::Less | T::ColonColon)
        };
        (!self.at_identifier() || type_follows()).then_some(found)
    }

    /// A type with its modifiers, as at the start of a declaration.
    pub fn specifiers(&mut self) -> Result<TypeSyntax> {
        let mut modifiers = Modifiers::empty();
        while let Some(found) = self.leading_modifier() {
            modifiers |= found;
            self.advance();
        }
        let location = self.token.location;
        let kind = self.type_kind(modifiers)?;
        while let Some(found) = modifier(self.token.name)
            && (!self.at_identifier() || is_identifier(self.peek(1)))
        {
            modifiers |= found;
            self.advance();
        }
        Ok(TypeSyntax { kind, location, modifiers, dimensions: List::EMPTY })
    }

    fn type_kind(&mut self, modifiers: Modifiers) -> Result<TypeKind> {
        if modifiers.contains(Modifiers::UNSIGNED) && !self.at_type_name() {
            return Ok(TypeKind::ImplicitInt);
        }
        match self.token.name {
            Name::STRUCT => return self.record(RecordTag::Struct),
            Name::CLASS => return self.record(RecordTag::Class),
            Name::INTERFACE => return self.record(RecordTag::Interface),
            Name::ENUM => return self.enumeration(),
            Name::VOID => return Ok(TypeKind::Name(self.advance().name)),
            Name::DECLTYPE | Name::TYPEOF if self.peek(1).kind == T::LeftParen => {
                self.advance();
                self.advance();
                let operand = self.nested(false, Self::expression)?;
                self.expect(T::RightParen)?;
                return Ok(TypeKind::Decltype(operand));
            }
            Name::TYPENAME => drop(self.advance()),
            _ => {}
        }
        if self.at_identifier() && !matches!(self.peek(1).kind, T::Less | T::ColonColon) {
            return Ok(TypeKind::Name(self.advance().name));
        }
        if !self.at_identifier() && !self.at(T::ColonColon) {
            return Err(self.expected("a type"));
        }
        let path = self.path(PathPlace::Type)?;
        Ok(TypeKind::Path(self.add(path)))
    }

    fn at_type_name(&mut self) -> bool {
        self.at_identifier() && self.is_type(&Path::simple(self.token.name, self.token.location))
    }

    pub(crate) fn is_type(&mut self, path: &Path) -> bool {
        matches!(self.host.classify(path), NameKind::Type | NameKind::TypeTemplate)
    }

    /// A type with no declared name: `float[2]`.
    pub(crate) fn type_name(&mut self) -> Result<TypeSyntax> {
        let ty = self.specifiers()?;
        self.refuse_pointer()?;
        Ok(TypeSyntax { dimensions: self.dimensions()?, ..ty })
    }

    #[inline]
    pub(crate) fn refuse_pointer(&mut self) -> Result<()> {
        match self.token.kind {
            T::Star => Err(self.error(Message::NotInHlsl("pointers"))),
            T::Amp | T::AmpAmp => Err(self.error(Message::NotInHlsl("references; use 'inout'"))),
            T::Ellipsis => Err(self.error(Message::NotInHlsl("variadic functions or templates"))),
            _ => Ok(()),
        }
    }

    /// Whether a type starts here, and not a constructor such as `float3(...)`. Consumes nothing.
    pub(crate) fn at_type(&mut self) -> Result<bool> {
        if self.leading_modifier().is_some() {
            return Ok(true);
        }
        match self.token.name {
            Name::STRUCT | Name::CLASS | Name::INTERFACE | Name::ENUM | Name::VOID => return Ok(true),
            Name::DECLTYPE | Name::TYPEOF if self.peek(1).kind == T::LeftParen => return Ok(true),
            _ => {}
        }
        let start = self.cursor;
        let has_typename = self.eat_word(Name::TYPENAME);
        if !self.at_identifier() && !self.at(T::ColonColon) {
            self.seek(start);
            return Ok(false);
        }
        let path = self.path(if has_typename { PathPlace::Type } else { PathPlace::Unknown })?;
        let is_type = match self.token.kind {
            T::Identifier => true,
            T::LeftParen | T::Dot | T::Equal => false,
            _ => has_typename || self.is_type(&path),
        };
        self.seek(start);
        Ok(is_type)
    }

    /// Any number of `[size]`.
    #[inline]
    pub(crate) fn dimensions(&mut self) -> Result<List<Expression>> {
        if self.at(T::LeftBracket) { self.dimension_list() } else { Ok(List::EMPTY) }
    }

    fn dimension_list(&mut self) -> Result<List<Expression>> {
        let mut sizes = SmallVec::<[Expression; 4]>::new();
        while self.at(T::LeftBracket) && self.peek(1).kind != T::LeftBracket {
            let location = self.advance().location;
            sizes.push(match self.token.kind {
                T::RightBracket => Expression { kind: ExpressionKind::Omitted, location },
                _ => self.nested(false, Self::assignment)?,
            });
            self.expect(T::RightBracket)?;
        }
        Ok(self.add_list(&sizes))
    }

    #[inline]
    pub(crate) fn path(&mut self, place: PathPlace) -> Result<Path> {
        if self.at_identifier() && !matches!(self.peek(1).kind, T::Less | T::ColonColon) {
            let token = self.advance();
            return Ok(Path::simple(token.name, token.location));
        }
        let start = self.cursor;
        if let Some((from, path, to)) = self.last_path
            && from == start
            && (place == PathPlace::Unknown || self.tokens[to.position as usize].kind != T::Less)
        {
            self.seek(to);
            return Ok(path);
        }
        let path = self.compound_path(place)?;
        self.last_path = Some((start, path, self.cursor));
        Ok(path)
    }

    fn compound_path(&mut self, place: PathPlace) -> Result<Path> {
        let start = self.cursor.position as usize;
        let global = self.eat(T::ColonColon);
        let mut qualifiers = SmallVec::<[Segment; 4]>::new();
        loop {
            let marked = self.eat_word(Name::TEMPLATE);
            let mut path = Path { global, qualifiers: self.add_list(&qualifiers), last: self.segment()? };
            if self.at(T::Less) && (marked || place == PathPlace::Type || self.is_template(&path)) {
                let has_typename = start > 0 && self.tokens[start - 1].name == Name::TYPENAME;
                if has_typename
                    && !marked
                    && !qualifiers.is_empty()
                    && self.host.is_dependent(&self.tokens[start..self.cursor.position as usize - 1])
                {
                    return Err(self.error_at(path.last.location, Message::MissingTemplate(path.last.name)));
                }
                path.last.arguments = Some(self.template_arguments()?);
            }
            if !self.eat(T::ColonColon) {
                return Ok(path);
            }
            qualifiers.push(path.last);
        }
    }

    fn is_template(&mut self, path: &Path) -> bool {
        matches!(self.host.classify(path), NameKind::TypeTemplate | NameKind::FunctionTemplate)
    }

    pub(crate) fn segment(&mut self) -> Result<Segment> {
        let location = self.token.location;
        let name = if self.eat_word(Name::OPERATOR) { self.operator_name()? } else { self.identifier()?.name };
        Ok(Segment { name, location, arguments: None })
    }

    /// The name of an operator function, after `operator`.
    fn operator_name(&mut self) -> Result<Name> {
        let symbol = match (self.token.kind, self.token.name) {
            (T::LeftParen, _) => {
                self.advance();
                self.expect(T::RightParen).map(|()| "()")?
            }
            (T::LeftBracket, _) => {
                self.advance();
                self.expect(T::RightBracket).map(|()| "[]")?
            }
            (T::Identifier, _) => return Err(self.error(Message::ConversionOperator)),
            (kind, _) => {
                let symbol = kind.punctuator().ok_or_else(|| self.expected("an operator"))?;
                self.advance();
                symbol
            }
        };
        Ok(self.host.names().intern(&format!("operator{symbol}")))
    }

    /// `< ... >`.
    pub(crate) fn template_arguments(&mut self) -> Result<List<TemplateArgument>> {
        self.advance();
        let mut arguments = SmallVec::<[TemplateArgument; 4]>::new();
        if !self.at(T::Greater) && !self.at(T::GreaterGreater) {
            loop {
                arguments.push(self.template_argument()?);
                if !self.eat(T::Comma) {
                    break;
                }
            }
        }
        self.close_angle()?;
        Ok(self.add_list(&arguments))
    }

    pub(crate) fn template_argument(&mut self) -> Result<TemplateArgument> {
        self.nested(true, |parser| {
            if parser.at_type()? {
                let ty = parser.type_name()?;
                Ok(TemplateArgument::Type(parser.add(ty)))
            } else {
                parser.conditional().map(TemplateArgument::Value)
            }
        })
    }

    fn record(&mut self, tag: RecordTag) -> Result<TypeKind> {
        self.advance();
        let attributes = self.attributes()?;
        let named = self.at_identifier() || self.at(T::ColonColon);
        let name = if named { Some(self.path(PathPlace::Type)?) } else { None };
        let is_final = matches!(self.peek(1).kind, T::Colon | T::LeftBrace) && self.eat_word(Name::FINAL);
        let mut definition = None;
        if self.at(T::Colon) || self.at(T::LeftBrace) || !named {
            let start = self.cursor.position;
            while !matches!(self.token.kind, T::LeftBrace | T::Semicolon | T::End) {
                self.advance();
            }
            definition = Some(TokenRange { start, end: self.skip_braces()?.end });
        }
        Ok(TypeKind::Record(self.add(Record { tag, attributes, name, is_final, definition })))
    }

    /// The next base of a record's definition, or `None` at its `{`.
    pub fn base(&mut self) -> Result<Option<TypeSyntax>> {
        if !self.eat(T::Colon) && !self.eat(T::Comma) {
            return Ok(None);
        }
        if matches!(self.token.name, Name::PUBLIC | Name::PRIVATE | Name::PROTECTED) {
            return Err(self.error(Message::NotInHlsl("access specifiers")));
        }
        self.specifiers().map(Some)
    }

    fn enumeration(&mut self) -> Result<TypeKind> {
        self.advance();
        let scoped = self.eat_word(Name::CLASS) || self.eat_word(Name::STRUCT);
        let name = if self.at_identifier() { Some(self.path(PathPlace::Type)?) } else { None };
        let mut underlying = None;
        if self.eat(T::Colon) {
            let ty = self.nested(false, Self::specifiers)?;
            underlying = Some(self.add(ty));
        }
        let enumerators = if self.at(T::LeftBrace) || name.is_none() { Some(self.enumerators()?) } else { None };
        Ok(TypeKind::Enumeration(self.add(Enumeration { name, scoped, underlying, enumerators })))
    }

    fn enumerators(&mut self) -> Result<List<Enumerator>> {
        self.expect(T::LeftBrace)?;
        let mut enumerators = Vec::new();
        while !self.at(T::RightBrace) {
            let token = self.identifier()?;
            let value = if self.eat(T::Equal) { Some(self.nested(false, Self::conditional)?) } else { None };
            enumerators.push(Enumerator { name: token.name, location: token.location, value });
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(T::RightBrace)?;
        Ok(self.add_list(&enumerators))
    }
}
