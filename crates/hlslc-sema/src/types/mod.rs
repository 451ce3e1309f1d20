//! From types as written to types.

mod generic;
mod spelling;

use crate::built_in::BuiltIn;
use crate::checker::Checker;
use crate::limits::{MAX_ARRAY_DIMENSIONS, MAX_ARRAY_RESOURCES, MAX_ARRAY_SCALARS, MAX_VALUE_SCALARS};
use crate::messages::Message;
use crate::scope::{Entity, Want};
use hlslc_lang::{Object, Scalar, Type, TypeKind};
use hlslc_source::Location;
use hlslc_syntax::{Expression, ExpressionKind, List, Modifiers, Path, Reported, Result, Segment, TypeSyntax};
use hlslc_syntax::{TypeKind as Written, modifier_spelling};

/// A type, with the modifiers that a typedef or a template argument carries along.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Qualified {
    pub ty: Type,
    pub modifiers: Modifiers,
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Qualified {
        Qualified { ty, modifiers: Modifiers::empty() }
    }
}

pub(crate) const ORIENTATION: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
const NORMALIZATION: Modifiers = Modifiers::SNORM.union(Modifiers::UNORM);
const COHERENCE: Modifiers = Modifiers::GLOBALLYCOHERENT.union(Modifiers::REORDERCOHERENT);
/// The modifiers that belong to a type rather than to a declaration.
pub(crate) const TYPE_MODIFIERS: Modifiers = Modifiers::CONST.union(ORIENTATION).union(NORMALIZATION).union(COHERENCE);

impl Checker<'_> {
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.program.types.kind(ty)
    }

    pub fn as_object(&self, ty: Type) -> Option<Object> {
        match self.kind(ty) {
            TypeKind::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn object_type(&mut self, object: Object) -> Type {
        self.program.types.intern(TypeKind::Object(object))
    }

    /// Whether a value of `ty` flattens to numbers alone.
    pub fn is_data(&self, ty: Type) -> bool {
        let is_opaque = |kind| match kind {
            TypeKind::Object(Object::Patch { .. } | Object::BufferPointer { .. } | Object::Inline(_)) => false,
            _ => matches!(kind, TypeKind::Resource(_) | TypeKind::Object(_) | TypeKind::Void),
        };
        ty.is_numeric() || !self.program.types.contains(ty, &is_opaque)
    }

    pub fn half(&self) -> Scalar {
        if self.options.enable_16bit_types { Scalar::F16 } else { Scalar::Half32 }
    }

    /// The type that `written` names. A struct's members may not have been read yet: see [`Self::require_complete`].
    pub fn resolve_type(&mut self, written: &TypeSyntax) -> Result<Qualified> {
        let named = match written.kind {
            Written::Name(name) => self.path_type(&Path::simple(name, written.location))?,
            Written::Path(path) => self.path_type(&self.tree[path].clone())?,
            Written::Record(record) => self.record_specifier(self.tree[record], written.location)?.into(),
            Written::Enumeration(enumeration) => self.enum_specifier(self.tree[enumeration], written.location)?.into(),
            Written::Decltype(operand) => self.unevaluated_type(operand)?.into(),
            Written::ImplicitInt => Type::I32.into(),
        };
        let modified = self.apply_modifiers(named, written.modifiers, written.location)?;
        self.array_of(modified, written.dimensions)
    }

    /// Warns where a minimum-precision type is spelt out and stands for another.
    pub fn lint_precision(&mut self, ty: Type, written: &TypeSyntax) {
        if !ty.is_numeric() {
            return;
        }
        let (scalar, plain) = (ty.element(), ty.element().plain());
        if scalar != plain && matches!(written.kind, Written::Name(name) if self.names[name].starts_with(scalar.name()))
        {
            self.report(written.location, Message::Promoted(ty, ty.with_element(plain)));
        }
    }

    pub fn path_type(&mut self, path: &Path) -> Result<Qualified> {
        let entity = self.lookup_path(path, Want::TypeOrNamespace)?;
        self.named_type(entity, path.last)
    }

    /// The type that `entity` is, or gives with the template arguments of `segment`.
    pub fn named_type(&mut self, entity: Entity, segment: Segment) -> Result<Qualified> {
        let Segment { name, location, arguments } = segment;
        match (entity, arguments) {
            (Entity::Type(named), None) => Ok(named),
            (Entity::Record(record), None) => Ok(self.record_type(record).into()),
            (Entity::BuiltIn(BuiltIn::Generic(generic)), _) => self.generic_type(generic, segment),
            (Entity::Template(_), _) | (Entity::Record(_) | Entity::Type(_), Some(_)) => {
                let Some(template) = self.template_of(entity) else {
                    return self.fail(location, Message::NotATemplate(name));
                };
                let instance = self.instantiate(template, segment)?;
                self.named_type(instance, Segment { arguments: None, ..segment })
            }
            (Entity::Parameter { .. }, _) if self.context.is_quiet => Err(Reported),
            _ => self.fail(location, Message::NotAType(name)),
        }
    }

    fn apply_modifiers(&mut self, named: Qualified, written: Modifiers, location: Location) -> Result<Qualified> {
        let Qualified { mut ty, mut modifiers } = named;
        if written.intersects(Modifiers::UNSIGNED | ORIENTATION | NORMALIZATION | COHERENCE) {
            self.check_modifiers(ty, written, location)?;
        }
        if written.contains(Modifiers::UNSIGNED) {
            ty = ty.with_element(ty.element().unsigned());
        }
        if written.intersects(ORIENTATION) {
            modifiers -= ORIENTATION;
        }
        Ok(Qualified { ty, modifiers: modifiers | written & TYPE_MODIFIERS })
    }

    fn check_modifiers(&mut self, ty: Type, written: Modifiers, location: Location) -> Result<()> {
        let inner = self.program.types.innermost(ty);
        let is_uav = self.program.types.as_resource(inner).is_some_and(|resource| resource.is_writable());
        let fits = [
            (Modifiers::UNSIGNED, ty.is_numeric() && ty.element().is_integer()),
            (ORIENTATION, inner.is_matrix()),
            (NORMALIZATION, inner.is_numeric() && inner.element().is_float()),
            (COHERENCE, is_uav || matches!(self.as_object(inner), Some(Object::Node { .. }))),
        ];
        for (group, fits) in fits {
            if written.intersects(group) && !fits {
                return self.fail(location, Message::ModifierOnType(modifier_spelling(written & group), ty));
            }
        }
        self.refuse_together(written, ORIENTATION, location)?;
        self.refuse_together(written, NORMALIZATION, location)
    }

    /// Fails if `written` has more than one of `group`.
    pub fn refuse_together(&mut self, written: Modifiers, group: Modifiers, location: Location) -> Result<()> {
        let mut found = (written & group).iter().map(modifier_spelling);
        match (written & group).bits().count_ones() > 1 {
            true => self
                .fail(location, Message::Conflict(found.next().unwrap_or_default(), found.next().unwrap_or_default())),
            false => Ok(()),
        }
    }

    /// Whether a matrix of this type, declared here, is stored by rows.
    pub fn is_row_major(&self, declared: Qualified) -> bool {
        self.program.types.innermost(declared.ty).is_matrix()
            && match declared.modifiers & ORIENTATION {
                Modifiers::ROW_MAJOR => true,
                Modifiers::COLUMN_MAJOR => false,
                _ => self.pragma_orientation().unwrap_or(self.options.row_major),
            }
    }

    /// Wraps `element` in arrays of the given sizes.
    #[inline]
    pub fn array_of(&mut self, element: Qualified, sizes: List<Expression>) -> Result<Qualified> {
        if sizes.is_empty() {
            Ok(element)
        } else {
            Ok(Qualified { ty: self.array_type(element.ty, sizes)?, ..element })
        }
    }

    fn array_type(&mut self, mut ty: Type, sizes: List<Expression>) -> Result<Type> {
        for size in sizes.iter().rev() {
            let Expression { kind, location } = self.tree[size];
            self.require_complete(ty, location)?;
            if self.is_unsized(ty) {
                return self.fail(location, Message::InnerSizeMissing);
            }
            let length = match kind {
                ExpressionKind::Omitted => None,
                _ => Some(self.constant_integer(size)?),
            };
            if let Some(length @ ..=0) = length {
                return self.fail(location, Message::ArraySizeNotPositive(length));
            }
            let depth = std::iter::successors(Some(ty), |&ty| Some(self.program.types.as_array(ty)?.0)).count();
            let scalars = self.program.types.flat_count(ty).max(1).saturating_mul(length.unwrap_or(1) as u64);
            let most = match self.kind(self.program.types.innermost(ty)) {
                TypeKind::Resource(_) => MAX_ARRAY_RESOURCES,
                // Each of these resources has a binding of its own.
                _ if self.program.types.contains_resource(ty) => MAX_VALUE_SCALARS,
                _ => MAX_ARRAY_SCALARS,
            };
            if scalars > most || depth > MAX_ARRAY_DIMENSIONS {
                return self.fail(location, Message::ArrayTooLarge(most, MAX_ARRAY_DIMENSIONS));
            }
            ty = self.program.types.intern(TypeKind::Array { element: ty, length: length.map(|length| length as u32) });
        }
        Ok(ty)
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { length: None, .. })
    }

    /// Fails unless `ty` can have values: it is not `void`, nor a struct that has only been declared.
    #[inline]
    pub fn require_complete(&mut self, ty: Type, location: Location) -> Result<()> {
        if ty.is_numeric() || ty != Type::VOID && self.complete(ty) {
            return Ok(());
        }
        self.fail(location, Message::Incomplete(ty))
    }

    /// Fails unless a variable can hold a `ty`, and an expression copy one.
    #[inline]
    pub fn require_copyable(&mut self, ty: Type, location: Location) -> Result<()> {
        self.require_complete(ty, location)?;
        if !ty.is_numeric() && self.program.types.flat_count(ty) > MAX_VALUE_SCALARS {
            return self.fail(location, Message::ValueTooLarge(ty, MAX_VALUE_SCALARS));
        }
        Ok(())
    }

    /// The scalar or object at `offset` among those that `ty` flattens to.
    pub fn leaf(&self, ty: Type, mut offset: u64) -> Type {
        let types = &self.program.types;
        if let Some((element, _)) = types.as_array(ty) {
            return self.leaf(element, offset % types.flat_count(element).max(1));
        }
        let Some(definition) = types.as_struct(ty) else {
            return if ty.is_numeric() { Type::scalar(ty.element()) } else { ty };
        };
        for field in &definition.fields {
            let named = field.bit_fields.iter().filter(|bits| bits.name.is_some()).count() as u64;
            let count = if field.bit_fields.is_empty() { types.flat_count(field.ty) } else { named };
            if offset < count {
                return self.leaf(field.ty, offset);
            }
            offset -= count;
        }
        Type::VOID
    }
}
