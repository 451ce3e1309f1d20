//! Enums.

use crate::checker::{Checker, Context};
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use hlslc_lang::{Constant, LanguageVersion, Scalar, Type, TypeKind};
use hlslc_source::{Location, Name};
use hlslc_syntax::{self as syntax, Enumerator, List, Result};

pub(crate) struct Enumeration {
    pub scope: ScopeId,
    /// `enum class`: it converts to a number only by a cast.
    pub is_scoped: bool,
    /// Whether its declaration names the underlying type.
    pub is_fixed: bool,
    /// The values of its enumerators; empty while it has only been declared.
    pub values: Vec<i64>,
}

impl Checker<'_> {
    pub fn enum_specifier(&mut self, written: syntax::Enumeration, location: Location) -> Result<Type> {
        self.require_version(LanguageVersion::V2017, "enums", location)?;
        let (name, location) =
            written.name.map_or((Name::EMPTY, location), |path| (path.last.name, path.last.location));
        let is_mention = written.enumerators.is_none() && !written.scoped && written.underlying.is_none();
        let known = match written.name {
            Some(path) if is_mention || path.is_qualified() => Some(self.lookup_path(&path, Want::TypeOrNamespace)?),
            Some(_) => self.declared_here(name, Want::TypeOrNamespace),
            None => None,
        };
        let ty = match known {
            Some(entity @ Entity::Type(named)) if self.is_tag(entity) => named.ty,
            Some(_) if is_mention => return self.fail(location, Message::NotAnEnum(name)),
            Some(other) => return Err(self.redefinition(name, location, other)),
            None => self.new_enumeration(written, name)?,
        };
        if let (Some(enumerators), TypeKind::Enum { id, underlying, .. }) = (written.enumerators, self.kind(ty)) {
            if !self.enumerations[id as usize].values.is_empty() {
                return self.fail(location, Message::Redefinition(name));
            }
            self.read_enumerators(id as usize, ty, underlying, enumerators)?;
            let can_widen = written.underlying.is_none() && !written.scoped;
            let ty = if can_widen { self.widened(ty, name) } else { ty };
            self.declare_enumerators(id as usize, ty, enumerators);
            return Ok(ty);
        }
        Ok(ty)
    }

    fn new_enumeration(&mut self, written: syntax::Enumeration, name: Name) -> Result<Type> {
        let mut underlying = Scalar::I32;
        if let Some(given) = written.underlying.map(|given| self.tree[given]) {
            let ty = self.resolve_type(&given)?.ty;
            if !ty.is_scalar() || ty.element().is_float() {
                return self.fail(given.location, Message::UnderlyingType(ty));
            }
            underlying = ty.element();
        }
        let scope = self.symbols.add_scope(Some(self.context.scope), ScopeKind::Enumeration, name);
        let (id, full_name) = (self.enumerations.len() as u32, self.qualified_name(self.context.scope, name));
        self.enumerations.push(Enumeration {
            scope,
            is_scoped: written.scoped,
            is_fixed: written.scoped || written.underlying.is_some(),
            values: Vec::new(),
        });
        let ty = self.program.types.intern(TypeKind::Enum { id, name: full_name, underlying });
        if !name.is_empty() {
            self.bind(name, Entity::Type(ty.into()));
        }
        Ok(ty)
    }

    fn read_enumerators(
        &mut self,
        id: usize,
        ty: Type,
        underlying: Scalar,
        enumerators: List<Enumerator>,
    ) -> Result<()> {
        // Up to the closing brace, the enumerators are plain numbers.
        let earlier = self.symbols.add_scope(Some(self.context.scope), ScopeKind::Enumeration, Name::EMPTY);
        let inside = Context { scope: earlier, ..self.context };
        let mut next = 0;
        for enumerator in enumerators.iter() {
            let Enumerator { name, value, .. } = self.tree[enumerator];
            if let Some(value) = value {
                next = self.within(inside, |checker| checker.constant_integer(value))?;
            }
            let own = if underlying == Scalar::I32 && next > i32::MAX.into() { Scalar::U32 } else { underlying };
            self.symbols.bind(earlier, name, Entity::Constant(Constant::from_int(own, next), Type::scalar(own)), 0);
            self.symbols.bind(
                self.enumerations[id].scope,
                name,
                Entity::Constant(Constant::from_int(underlying, next), ty),
                0,
            );
            self.enumerations[id].values.push(next);
            next = next.wrapping_add(1);
        }
        Ok(())
    }

    /// An enum that names no underlying type is unsigned if its values need that.
    fn widened(&mut self, ty: Type, own_name: Name) -> Type {
        let TypeKind::Enum { id, name, .. } = self.kind(ty) else { return ty };
        let values = &self.enumerations[id as usize].values;
        let fits_int = values.iter().any(|&value| value < 0) || values.iter().all(|&value| value <= i32::MAX.into());
        if fits_int {
            return ty;
        }
        let unsigned = self.program.types.intern(TypeKind::Enum { id, name, underlying: Scalar::U32 });
        self.bind(own_name, Entity::Type(unsigned.into()));
        unsigned
    }

    fn declare_enumerators(&mut self, id: usize, ty: Type, enumerators: List<Enumerator>) {
        let Enumeration { scope, is_scoped, .. } = self.enumerations[id];
        let underlying = self.arithmetic_type(ty).element();
        for (index, enumerator) in enumerators.iter().enumerate() {
            let Enumerator { name, location, .. } = self.tree[enumerator];
            let constant = Constant::from_int(underlying, self.enumerations[id].values[index]);
            self.enumerations[id].values[index] = constant.to_int();
            self.symbols.bind(scope, name, Entity::Constant(constant, ty), 0);
            if !is_scoped {
                self.declare(name, location, Entity::Constant(constant, ty));
            }
        }
    }

    /// An enum's underlying type; any other type as it is.
    #[inline]
    pub fn arithmetic_type(&self, ty: Type) -> Type {
        match ty.is_numeric() {
            false if let TypeKind::Enum { underlying, .. } = self.kind(ty) => Type::scalar(underlying),
            _ => ty,
        }
    }

    /// Whether a type, or its arrays' element, is an enum with no stated type and no negative value.
    pub fn is_unsigned_enum(&self, ty: Type) -> bool {
        let TypeKind::Enum { id, .. } = self.kind(self.program.types.innermost(ty)) else { return false };
        let Enumeration { is_fixed, values, .. } = &self.enumerations[id as usize];
        !is_fixed && values.iter().all(|value| *value >= 0)
    }

    pub fn is_scoped_enum(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Enum { id, .. } if self.enumerations[id as usize].is_scoped)
    }
}
