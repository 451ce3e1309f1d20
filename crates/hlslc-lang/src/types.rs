//! Types, and the table that holds those that do not fit in a word.

use std::fmt;

use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Location, Name};
use rustc_hash::FxHashMap;

use crate::{Declaration, Object, ResourceType, Scalar};

/// A type. Equal types have equal values.
///
/// `void`, scalars, vectors and matrices are encoded in the word itself, so they need no table. Qualifiers (`const`,
/// `row_major`, `unorm`) are not part of a type: they belong to a [`Declaration`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32 },
}

impl Shape {
    pub const fn lanes(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length,
            Shape::Matrix { rows, columns } => rows * columns,
        }
    }
}

const SCALAR_MASK: u32 = 0xff;
const ROWS_SHIFT: u32 = 8;
const COLUMNS_SHIFT: u32 = 12;
const IN_TABLE: u32 = 1 << 31;

impl Type {
    pub const VOID: Type = Type(IN_TABLE);
    /// The type of what had an error. It converts to anything, so that one fault gives one message.
    pub const ERROR: Type = Type(IN_TABLE | 1);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const U32: Type = Type::scalar(Scalar::U32);
    pub const U64: Type = Type::scalar(Scalar::U64);
    pub const F32: Type = Type::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type(scalar as u32)
    }

    pub const fn vector(scalar: Scalar, length: u32) -> Type {
        Type(scalar as u32 | length << COLUMNS_SHIFT)
    }

    pub const fn matrix(scalar: Scalar, rows: u32, columns: u32) -> Type {
        Type(scalar as u32 | rows << ROWS_SHIFT | columns << COLUMNS_SHIFT)
    }

    pub const fn numeric(scalar: Scalar, shape: Shape) -> Type {
        match shape {
            Shape::Scalar => Type::scalar(scalar),
            Shape::Vector(length) => Type::vector(scalar, length),
            Shape::Matrix { rows, columns } => Type::matrix(scalar, rows, columns),
        }
    }

    /// A scalar for one lane, otherwise a vector.
    pub const fn with_lanes(scalar: Scalar, lanes: u32) -> Type {
        if lanes == 1 { Type::scalar(scalar) } else { Type::vector(scalar, lanes) }
    }

    /// Whether this is a scalar, a vector or a matrix.
    pub const fn is_numeric(self) -> bool {
        self.0 & IN_TABLE == 0
    }

    pub const fn is_scalar(self) -> bool {
        self.0 <= SCALAR_MASK
    }

    pub const fn is_vector(self) -> bool {
        self.is_numeric() && matches!(self.shape(), Shape::Vector(_))
    }

    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && matches!(self.shape(), Shape::Matrix { .. })
    }

    /// The element of a numeric type.
    pub const fn element(self) -> Scalar {
        debug_assert!(self.is_numeric());
        Scalar::ALL[(self.0 & SCALAR_MASK) as usize]
    }

    /// The shape of a numeric type.
    pub const fn shape(self) -> Shape {
        debug_assert!(self.is_numeric());
        match (self.0 >> ROWS_SHIFT & 0xf, self.0 >> COLUMNS_SHIFT) {
            (_, 0) => Shape::Scalar,
            (0, length) => Shape::Vector(length),
            (rows, columns) => Shape::Matrix { rows, columns },
        }
    }

    /// The number of scalars in a numeric type.
    pub const fn lanes(self) -> u32 {
        self.shape().lanes()
    }

    /// The numeric type of this shape with another element.
    pub const fn with_element(self, scalar: Scalar) -> Type {
        Type(self.0 & !SCALAR_MASK | scalar as u32)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Type::VOID => f.write_str("void"),
            ty if !ty.is_numeric() => write!(f, "type{}", ty.0 & !IN_TABLE),
            ty => match ty.shape() {
                Shape::Scalar => f.write_str(ty.element().name()),
                Shape::Vector(length) => write!(f, "{}{length}", ty.element().name()),
                Shape::Matrix { rows, columns } => write!(f, "{}{rows}x{columns}", ty.element().name()),
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    Void,
    Error,
    Numeric(Scalar, Shape),
    /// An array without a length is unbounded.
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    /// `id` is the checker's own, and only tells enums apart.
    Enum {
        id: u32,
        name: Name,
        underlying: Scalar,
    },
    Resource(ResourceType),
    Object(Object),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StructId(u32);
entity_impl!(StructId, "struct");

/// The data of a struct, class or `cbuffer` block.
#[derive(Clone, Debug)]
pub struct Struct {
    /// With its namespaces and template arguments.
    pub name: Name,
    pub location: Location,
    /// Base classes come first.
    pub fields: Vec<Field>,
    pub is_class: bool,
    /// `[raypayload]`.
    pub is_ray_payload: bool,
    /// `[NodeTrackRWInputSharing]`.
    pub tracks_input_sharing: bool,
}

impl Struct {
    pub fn new(name: Name, location: Location, fields: Vec<Field>) -> Struct {
        Struct { name, location, fields, is_class: false, is_ray_payload: false, tracks_input_sharing: false }
    }
}

/// A unit of storage in a struct.
#[derive(Clone, Debug)]
pub struct Field {
    pub declaration: Declaration,
    pub ty: Type,
    pub is_base: bool,
    /// The bit fields that share this unit. The first gives it its name and type.
    pub bit_fields: Vec<BitField>,
}

impl Field {
    pub fn new(declaration: Declaration, ty: Type) -> Field {
        Field { declaration, ty, is_base: false, bit_fields: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// A bit field without a name only pads.
    pub name: Option<Name>,
    pub ty: Type,
    pub offset: u8,
    pub width: u8,
}

/// All the types of one compile. The checker fills it, and the IR's module takes it over.
#[derive(Clone)]
pub struct Types {
    kinds: Vec<TypeKind>,
    interned: FxHashMap<TypeKind, Type>,
    pub structs: PrimaryMap<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Types {
        Types {
            kinds: vec![TypeKind::Void, TypeKind::Error],
            interned: FxHashMap::default(),
            structs: PrimaryMap::new(),
        }
    }
}

impl Types {
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        if ty.is_numeric() {
            TypeKind::Numeric(ty.element(), ty.shape())
        } else {
            self.kinds[(ty.0 & !IN_TABLE) as usize]
        }
    }

    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Void => Type::VOID,
            TypeKind::Error => Type::ERROR,
            TypeKind::Numeric(scalar, shape) => Type::numeric(scalar, shape),
            _ => *self.interned.entry(kind).or_insert_with(|| {
                self.kinds.push(kind);
                Type(IN_TABLE | (self.kinds.len() as u32 - 1))
            }),
        }
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array { element, length: Some(length) })
    }

    pub fn add_struct(&mut self, definition: Struct) -> Type {
        let id = self.structs.push(definition);
        self.intern(TypeKind::Struct(id))
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        match self.kind(ty) {
            TypeKind::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    pub fn as_resource(&self, ty: Type) -> Option<ResourceType> {
        match self.kind(ty) {
            TypeKind::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// The element and length of an array or a patch.
    pub fn as_array(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match self.kind(ty) {
            TypeKind::Array { element, length } => Some((element, length)),
            TypeKind::Object(Object::Patch { element, length, .. }) => Some((element, Some(length))),
            _ => None,
        }
    }

    /// Whether this is an array, a patch or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        !ty.is_numeric()
            && matches!(
                self.kind(ty),
                TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Object(Object::Patch { .. })
            )
    }

    /// The type inside any number of arrays.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The product of the lengths of nested arrays: 1 for other types, and none if one is unbounded.
    pub fn flat_length(&self, ty: Type) -> Option<u32> {
        match self.as_array(ty) {
            Some((element, length)) => Some(length?.saturating_mul(self.flat_length(element)?)),
            None => Some(1),
        }
    }

    /// How many fields, elements, rows or components a type has.
    pub fn member_count(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            TypeKind::Numeric(_, Shape::Vector(count) | Shape::Matrix { rows: count, .. }) => count,
            TypeKind::Struct(id) => self.structs[id].fields.len() as u32,
            _ => self.as_array(ty).and_then(|(_, length)| length).unwrap_or(0),
        }
    }

    /// The type of a field, element, row or component. The one member of a stream is its next vertex.
    pub fn member(&self, ty: Type, index: u32) -> Type {
        match self.kind(ty) {
            TypeKind::Numeric(scalar, Shape::Matrix { columns, .. }) => Type::vector(scalar, columns),
            TypeKind::Numeric(scalar, _) => Type::scalar(scalar),
            TypeKind::Struct(id) => self.structs[id].fields[index as usize].ty,
            TypeKind::Array { element, .. }
            | TypeKind::Object(Object::Patch { element, .. } | Object::Stream { element, .. }) => element,
            _ => Type::ERROR,
        }
    }

    /// Whether `test` holds for the type or for an aggregate's member at any depth.
    pub fn contains(&self, ty: Type, test: &impl Fn(TypeKind) -> bool) -> bool {
        let kind = self.kind(ty);
        test(kind)
            || match kind {
                TypeKind::Struct(id) => self.structs[id].fields.iter().any(|field| self.contains(field.ty, test)),
                _ => self.as_array(ty).is_some_and(|(element, _)| self.contains(element, test)),
            }
    }

    pub fn contains_resource(&self, ty: Type) -> bool {
        !ty.is_numeric() && self.contains(ty, &|kind| matches!(kind, TypeKind::Resource(_)))
    }

    /// Whether a type holds anything but numbers: resources, queries, streams or records.
    pub fn has_objects(&self, ty: Type) -> bool {
        let is_data =
            |object| matches!(object, Object::Patch { .. } | Object::BufferPointer { .. } | Object::Inline(_));
        !ty.is_numeric()
            && self.contains(ty, &|kind| match kind {
                TypeKind::Object(object) => !is_data(object),
                _ => matches!(kind, TypeKind::Resource(_)),
            })
    }

    pub fn has_array(&self, ty: Type) -> bool {
        !ty.is_numeric()
            && self
                .contains(ty, &|kind| matches!(kind, TypeKind::Array { .. } | TypeKind::Object(Object::Patch { .. })))
    }

    /// The number of scalars and objects that a value flattens to, as in an initialiser list.
    pub fn flat_count(&self, ty: Type) -> u64 {
        match self.kind(ty) {
            TypeKind::Numeric(_, shape) => shape.lanes().into(),
            TypeKind::Struct(id) => self.structs[id].fields.iter().fold(0, |sum: u64, field| {
                let named = field.bit_fields.iter().filter(|bits| bits.name.is_some()).count() as u64;
                sum.saturating_add(if field.bit_fields.is_empty() { self.flat_count(field.ty) } else { named })
            }),
            _ => self
                .as_array(ty)
                .map_or(1, |(element, length)| self.flat_count(element).saturating_mul(length.unwrap_or(0).into())),
        }
    }

    /// The type as the IR sees it: enums are integers, and every scalar is [`Scalar::erased`].
    pub fn erased(&mut self, ty: Type) -> Type {
        let kind = match self.kind(ty) {
            TypeKind::Numeric(scalar, _) => return ty.with_element(scalar.erased()),
            TypeKind::Enum { underlying, .. } => return Type::scalar(underlying.erased()),
            TypeKind::Void | TypeKind::Error | TypeKind::Struct(_) => return ty,
            TypeKind::Array { element, length } => TypeKind::Array { element: self.erased(element), length },
            TypeKind::Resource(resource) => {
                TypeKind::Resource(ResourceType { element: self.erased(resource.element), ..resource })
            }
            TypeKind::Object(mut object) => {
                if let Some(element) = object.element_mut() {
                    *element = self.erased(*element);
                }
                TypeKind::Object(object)
            }
        };
        self.intern(kind)
    }

    /// Erases the types of all fields. Lowering starts with this. DXC's SPIR-V stores every 32-bit enum as an `int`.
    pub fn erase_fields(&mut self, signed_enums: bool) {
        let mut structs = std::mem::take(&mut self.structs);
        for field in structs.values_mut().flat_map(|definition| &mut definition.fields) {
            field.ty = match self.kind(field.ty) {
                TypeKind::Enum { underlying: Scalar::U32, .. } if signed_enums => Type::I32,
                _ => self.erased(field.ty),
            };
            for bits in &mut field.bit_fields {
                bits.ty = self.erased(bits.ty);
            }
        }
        self.structs = structs;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numeric_types_round_trip_through_their_word() {
        for scalar in Scalar::ALL {
            for shape in [Shape::Scalar, Shape::Vector(1), Shape::Vector(1024), Shape::Matrix { rows: 4, columns: 1 }] {
                let ty = Type::numeric(scalar, shape);
                assert_eq!((ty.element(), ty.shape()), (scalar, shape));
            }
        }
    }

    #[test]
    fn an_array_of_half_erases_to_the_array_of_float() {
        let mut types = Types::default();
        let halves = types.array(Type::vector(Scalar::Half32, 2), 3);
        assert_eq!(types.erased(halves), types.array(Type::vector(Scalar::F32, 2), 3));
    }
}
