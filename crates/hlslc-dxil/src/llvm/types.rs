//! LLVM types, interned.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Index;

/// A type's position in its module, which is also its number in bitcode.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TypeId(pub(crate) u32);

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const I32: Self = Self(1);
    pub const F32: Self = Self(2);
    pub const I1: Self = Self(3);
    pub const I8: Self = Self(4);
    pub const I16: Self = Self(5);
    pub const I64: Self = Self(6);
    pub const F16: Self = Self(7);
    pub const F64: Self = Self(8);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

/// The scalar types, in the order of [`TypeId`]'s constants.
const SCALARS: [Type; 9] = [
    Type::Void,
    Type::Integer(32),
    Type::Float,
    Type::Integer(1),
    Type::Integer(8),
    Type::Integer(16),
    Type::Integer(64),
    Type::Half,
    Type::Double,
];

coded! {
    AddressSpace { Default, Device, ConstantBuffer, GroupShared, Generic, ImmediateConstants, NodeRecord }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    Void,
    Half,
    Float,
    Double,
    /// Of the arguments of calls that describe variables.
    Metadata,
    Integer(u8),
    Pointer(TypeId, AddressSpace),
    Array(TypeId, u32),
    Vector(TypeId, u32),
    /// A struct with an empty name is a literal one, known by its fields.
    Struct {
        name: Box<str>,
        fields: SmallVec<[TypeId; 6]>,
    },
    Function {
        result: TypeId,
        parameters: SmallVec<[TypeId; 6]>,
    },
}

/// A module's types. A type comes after its parts.
pub struct Types {
    types: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Vec::with_capacity(56);
        types.extend(SCALARS);
        Self { types, ids: FxHashMap::with_capacity_and_hasher(56, Default::default()) }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}

impl Types {
    pub fn all(&self) -> &[Type] {
        &self.types
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| {
            self.types.push(ty.clone());
            TypeId(self.types.len() as u32 - 1)
        })
    }

    pub fn integer(&mut self, width: u8) -> TypeId {
        let scalar = SCALARS.iter().position(|scalar| *scalar == Type::Integer(width));
        scalar.map_or_else(|| self.intern(Type::Integer(width)), |index| TypeId(index as u32))
    }

    pub fn metadata(&mut self) -> TypeId {
        self.intern(Type::Metadata)
    }

    /// The lengths of nested arrays, outermost first, and what they hold.
    pub fn without_arrays(&self, mut ty: TypeId) -> (Vec<u32>, TypeId) {
        let mut lengths = Vec::new();
        while let Type::Array(element, length) = self[ty] {
            lengths.push(length);
            ty = element;
        }
        (lengths, ty)
    }

    pub fn pointer(&mut self, pointee: TypeId, space: AddressSpace) -> TypeId {
        self.intern(Type::Pointer(pointee, space))
    }

    pub(super) fn existing_pointer(&self, pointee: TypeId, space: AddressSpace) -> TypeId {
        self.ids[&Type::Pointer(pointee, space)]
    }

    pub fn array(&mut self, element: TypeId, count: u32) -> TypeId {
        self.intern(Type::Array(element, count))
    }

    pub fn vector(&mut self, element: TypeId, count: u32) -> TypeId {
        self.intern(Type::Vector(element, count))
    }

    pub fn function(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        self.intern(Type::Function { result, parameters: parameters.into() })
    }

    /// The caller keeps names apart: two structs of one name must have the same fields.
    pub fn structure(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        self.intern(Type::Struct { name: name.into(), fields: fields.into() })
    }

    /// What a pointer type points at, and where.
    pub fn pointee(&self, pointer: TypeId) -> (TypeId, AddressSpace) {
        match self[pointer] {
            Type::Pointer(pointee, space) => (pointee, space),
            _ => unreachable!("the type is no pointer"),
        }
    }

    /// The type of an aggregate's part.
    pub fn part(&self, aggregate: TypeId, index: usize) -> TypeId {
        match &self[aggregate] {
            Type::Array(element, _) | Type::Vector(element, _) => *element,
            Type::Struct { fields, .. } => fields[index],
            _ => unreachable!("the type has no parts"),
        }
    }

    /// The result type of a function type.
    pub fn result(&self, function: TypeId) -> TypeId {
        match self[function] {
            Type::Function { result, .. } => result,
            _ => unreachable!("the type is no function"),
        }
    }

    /// The parameter types of a function type.
    pub fn parameters(&self, function: TypeId) -> &[TypeId] {
        match &self[function] {
            Type::Function { parameters, .. } => parameters,
            _ => unreachable!("the type is no function"),
        }
    }
}
