//! Declarations: what they share, namespaces, buffers, typedefs and `using`.

mod annotation;
mod attribute;
mod entry_attribute;
mod enumeration;
mod function;
mod record;
mod signature;
mod subobject;
mod variable;

pub(crate) use enumeration::Enumeration;
pub(crate) use function::{Overload, OverloadId, OverloadSet, OverloadSetId, Routine};
pub(crate) use record::{Record, RecordId};
pub(crate) use signature::Signature;
pub(crate) use variable::{ConstantId, DeferredConstant};

use crate::built_in::BuiltIn;
use crate::checker::{Checker, Context, Owner};
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::tree::{Global, GlobalKind};
use crate::types::{ORIENTATION, Qualified, TYPE_MODIFIERS};
use hlslc_lang::{Declaration, LanguageVersion, Type};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::{Location, Name};
use hlslc_syntax::{Annotation, Attribute, DeclarationHead, Declarator, Expression, Id, List, Modifiers, Path};
use hlslc_syntax::{Reported, Result, TypeKind, TypeSyntax};

/// Defines an index into one of the checker's vectors.
macro_rules! index_type {
    ($name:ident) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) struct $name(u32);

        impl $name {
            /// Adds `item` to `items`, and gives its index.
            pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> $name {
                items.push(item);
                $name(items.len() as u32 - 1)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index_type;

/// What the declarators of one declaration share.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    /// The declaration's first token, after any `template <...>`.
    pub start: u32,
    pub attributes: List<Attribute>,
    pub ty: TypeSyntax,
}

impl Checker<'_> {
    pub fn translation_unit(&mut self) {
        while !self.at(T::End) && !self.has_given_up {
            self.declaration_or_recover();
        }
    }

    /// The declarations between `{` and `}`.
    fn braced_declarations(&mut self) -> Result<()> {
        self.expect(T::LeftBrace)?;
        while !self.at(T::RightBrace) && !self.at(T::End) {
            if self.has_given_up {
                return Err(Reported);
            }
            self.declaration_or_recover();
        }
        self.expect(T::RightBrace)
    }

    fn declaration_or_recover(&mut self) {
        let (start, mark) = (self.cursor, self.tree.mark());
        if self.declaration().is_err() {
            self.parse(|parser| parser.recover(start));
        }
        self.tree.release(mark);
        if self.context.horizon == u32::MAX {
            self.check_waiting_bodies();
        }
    }

    pub fn declaration(&mut self) -> Result<()> {
        let (start, location) = (self.cursor.position, self.here());
        let (attributes, head) = self.parse(|parser| parser.declaration_head())?;
        let is_outer = matches!(self.context.owner, Owner::Namespace | Owner::Buffer(_));
        match head {
            DeclarationHead::Empty => Ok(()),
            DeclarationHead::Typed(ty) => self.typed_declaration(Head { start, attributes, ty }),
            DeclarationHead::Namespace { name, location } if is_outer => self.namespace(name, location),
            DeclarationHead::Buffer { texture, name, location, annotations } if is_outer => {
                self.buffer(texture, Declaration::new(name, location), attributes, annotations)
            }
            DeclarationHead::Template if self.context.owner != Owner::Body => {
                self.require_version(LanguageVersion::V2021, "templates", location)?;
                self.template_declaration()
            }
            DeclarationHead::Namespace { .. } | DeclarationHead::Buffer { .. } | DeclarationHead::Template => {
                self.fail(location, Message::MisplacedDeclaration)
            }
            DeclarationHead::Instantiation(path) => {
                let instance = self.path_type(&path)?;
                self.require_complete(instance.ty, path.last.location)
            }
            DeclarationHead::UsingNamespace(path) => self.using_namespace(&path),
            DeclarationHead::Using(path) => self.using(&path),
            DeclarationHead::Alias { name, location, ty } => {
                let named = self.resolve_type(&ty).and_then(|named| self.alias_of(named, attributes));
                self.declare(name, location, named.map_or(Entity::Invalid, Entity::Type));
                Ok(())
            }
            DeclarationHead::StaticAssert { condition, message } => self.static_assert(condition, message, location),
        }
    }

    pub fn require_version(
        &mut self,
        version: LanguageVersion,
        feature: &'static str,
        location: Location,
    ) -> Result<()> {
        if !self.is_before(version) {
            return Ok(());
        }
        self.fail(location, Message::NeedsVersion(feature, format!("{version:?}").replace('V', "")))
    }

    fn namespace(&mut self, name: Option<Name>, location: Location) -> Result<()> {
        let (outer, name) = (self.context.scope, name.unwrap_or(Name::EMPTY));
        let built_in = || matches!(name, Name::VK | Name::STD) && outer == ScopeId::GLOBAL;
        let known = match self.declared_here(name, Want::Anything) {
            None if built_in() => self.lookup_in(ScopeId::BUILT_IN, name, Want::Anything),
            known => known,
        };
        let scope = match known {
            Some(Entity::Namespace(scope)) => scope,
            _ => {
                let scope = self.symbols.add_scope(Some(outer), ScopeKind::Namespace, name);
                self.declare(name, location, Entity::Namespace(scope));
                if name.is_empty() {
                    self.symbols.use_namespace(outer, scope);
                }
                scope
            }
        };
        self.within(Context { scope, ..self.context }, |checker| checker.dependent(Self::braced_declarations))
    }

    fn buffer(
        &mut self,
        is_texture_buffer: bool,
        mut declaration: Declaration,
        attributes: List<Attribute>,
        annotations: List<Annotation>,
    ) -> Result<()> {
        let subject = annotation::Subject::Buffer { is_texture_buffer };
        let _ = self.annotate(&mut declaration, subject, Type::VOID, annotations);
        let _ = self.apply_attributes(&mut declaration, subject, attributes);
        let kind = GlobalKind::Block { is_texture_buffer };
        let block = self.program.globals.push(Global { declaration, ty: Type::VOID, kind, initializer: None });
        let inside = Context { owner: Owner::Buffer(block), ..self.context };
        self.within(inside, |checker| checker.dependent(Self::braced_declarations))
    }

    fn using_namespace(&mut self, path: &Path) -> Result<()> {
        let Entity::Namespace(namespace) = self.lookup_path(path, Want::TypeOrNamespace)? else {
            return self.fail(path.last.location, Message::NotANamespace(path.last.name));
        };
        if self.context.owner == Owner::Body {
            self.context.scope = self.symbols.add_bindings(self.context.scope, Vec::new());
        }
        self.symbols.use_namespace(self.context.scope, namespace);
        Ok(())
    }

    fn using(&mut self, path: &Path) -> Result<()> {
        match self.lookup_path(path, Want::Anything)? {
            Entity::Functions(set) => self.use_functions(set, path.last),
            entity => self.bind(path.last.name, entity),
        }
        Ok(())
    }

    fn static_assert(
        &mut self,
        condition: Id<Expression>,
        message: Option<Id<Expression>>,
        location: Location,
    ) -> Result<()> {
        if self.constant_integer(condition)? != 0 {
            return Ok(());
        }
        let text = message.map(|message| self.constant_string(message)).transpose()?;
        self.fail(location, Message::AssertionFailed(text.unwrap_or_default()))
    }

    /// Variables, functions, typedefs or a lone type.
    fn typed_declaration(&mut self, head: Head) -> Result<()> {
        if self.eat(T::Semicolon) {
            return match head.ty.kind {
                TypeKind::Record(record) => self.lone_record(self.tree[record], head.ty.location),
                _ => self.resolve_type(&head.ty).map(drop),
            };
        }
        let mut base = None;
        loop {
            let name_position = self.cursor.position;
            let path = self.parse(|parser| parser.declarator_name())?;
            if !self.at(T::LeftParen) {
                self.data_declarator(&head, &mut base, path)?;
            } else if self.function_declaration(&head, path, name_position)? {
                return Ok(());
            }
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon);
            }
        }
    }

    /// Reads `type name = value` in a condition, and gives the name.
    pub fn condition_variable(&mut self) -> Result<Path> {
        let start = self.cursor.position;
        let (ty, path) = self.parse(|parser| Ok((parser.specifiers()?, parser.declarator_name()?)))?;
        self.data_declarator(&Head { start, attributes: List::EMPTY, ty }, &mut None, path).map(|()| path)
    }

    /// A variable, field or typedef. `base` keeps the declaration's type from its first declarator to the others.
    pub fn data_declarator(&mut self, head: &Head, base: &mut Option<Qualified>, path: Path) -> Result<()> {
        if let (None, TypeKind::Name(name)) = (*base, head.ty.kind) {
            match self.lookup(name, Want::TypeOrNamespace) {
                Some(Entity::BuiltIn(BuiltIn::Subobject(ty))) => return self.subobject(ty, path),
                Some(Entity::BuiltIn(BuiltIn::Effect)) => return self.effect_object(path),
                None if name == Name::AUTO && !self.is_before(LanguageVersion::V2021) => {
                    return self.auto_variable(head, path);
                }
                _ => {}
            }
        }
        let named = base.map_or_else(|| self.resolve_type(&head.ty), Ok);
        *base = named.ok();
        let declarator = self.parse(|parser| parser.declarator_rest(path))?;
        let declared = named.and_then(|named| self.array_of(named, declarator.dimensions));
        let result = declared.and_then(|declared| match self.context.owner {
            _ if head.ty.modifiers.contains(Modifiers::TYPEDEF) => self.typedef(head, &declarator, declared),
            Owner::Record(record) if !head.ty.modifiers.contains(Modifiers::STATIC) => {
                self.field(record, head, &declarator, declared)
            }
            _ => self.variable(head, &declarator, declared),
        });
        if result.is_err() && !path.is_qualified() && self.declared_here(path.last.name, Want::Anything).is_none() {
            self.bind(path.last.name, Entity::Invalid);
        }
        result
    }

    fn typedef(&mut self, head: &Head, declarator: &Declarator, declared: Qualified) -> Result<()> {
        let (name, location) = (declarator.path.last.name, declarator.path.last.location);
        let allowed = TYPE_MODIFIERS | Modifiers::TYPEDEF | Modifiers::UNSIGNED;
        self.allow_modifiers(head.ty.modifiers, allowed, "a typedef", location)?;
        if !declarator.annotations.is_empty() {
            return self.fail(location, Message::AnnotationOnTypedef);
        }
        self.name_unnamed_struct(declared.ty, name);
        let named = self.alias_of(declared, head.attributes)?;
        self.declare(name, location, Entity::Type(named));
        Ok(())
    }

    /// A typedef keeps the `#pragma pack_matrix` that is in force where it stands.
    pub fn alias_of(&mut self, mut named: Qualified, attributes: List<Attribute>) -> Result<Qualified> {
        if let Some(row_major) = self.pragma_orientation()
            && self.program.types.innermost(named.ty).is_matrix()
            && !named.modifiers.intersects(ORIENTATION)
        {
            named.modifiers |= if row_major { Modifiers::ROW_MAJOR } else { Modifiers::COLUMN_MAJOR };
        }
        self.alias_attributes(named.ty, attributes)?;
        Ok(named)
    }

    fn effect_object(&mut self, path: Path) -> Result<()> {
        self.report(path.last.location, Message::EffectObject(path.last.name));
        self.parse(|parser| {
            parser.declarator_rest(path)?;
            parser.skip_effect_state()?;
            if parser.eat(T::Equal) {
                parser.skip_last_initializer();
            }
            Ok(())
        })
    }

    fn allow_modifiers(
        &mut self,
        written: Modifiers,
        allowed: Modifiers,
        subject: &'static str,
        location: Location,
    ) -> Result<()> {
        match written - allowed {
            extra if extra.is_empty() => Ok(()),
            extra => self.fail(location, Message::ModifierOnSubject(hlslc_syntax::modifier_spelling(extra), subject)),
        }
    }
}
