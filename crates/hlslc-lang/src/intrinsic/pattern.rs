//! The patterns that an intrinsic's parameters and result are written in.

use crate::{Scalar, TextureOperand};

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Any,
    Numeric,
    /// Floats of up to 32 bits.
    Float,
    FloatOrDouble,
    Integer,
    Integer32,
    Integer64,
    Integer16Or32,
    /// This and the classes below take no other type by conversion.
    OnlyDouble,
    OnlyUnsigned,
    OnlySigned16Or32,
    Only16Bits,
    Only32Bits,
    /// What atomic arithmetic works on.
    OnlyAtomic,
    OnlyAtomicOrFloat,
    OnlyFloat32,
}

impl Class {
    pub fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        let scalar = scalar.plain();
        match self {
            Class::Any => !matches!(scalar, PackedI8 | PackedU8),
            Class::Numeric => !matches!(scalar, Bool | PackedI8 | PackedU8),
            Class::Float => scalar.is_float() && scalar != F64,
            Class::FloatOrDouble => scalar.is_float(),
            Class::Integer => matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64 | LiteralInt),
            Class::Integer32 => matches!(scalar, I32 | U32 | LiteralInt),
            Class::Integer64 => matches!(scalar, I64 | U64),
            Class::Integer16Or32 => matches!(scalar, I16 | U16 | I32 | U32 | LiteralInt),
            Class::OnlyDouble => matches!(scalar, F64 | LiteralFloat),
            Class::OnlyUnsigned => matches!(scalar, U16 | U32 | U64 | LiteralInt),
            Class::OnlySigned16Or32 => matches!(scalar, I16 | I32 | LiteralInt),
            Class::Only16Bits => matches!(scalar, F16 | I16 | U16 | LiteralInt | LiteralFloat),
            Class::Only32Bits => matches!(scalar, F32 | Half32 | I32 | U32 | LiteralInt | LiteralFloat),
            Class::OnlyAtomic => matches!(scalar, I32 | U32 | I64 | U64),
            Class::OnlyAtomicOrFloat => matches!(scalar, I32 | U32 | I64 | U64 | F32 | Half32),
            Class::OnlyFloat32 => matches!(scalar, F32 | Half32),
        }
    }

    /// What a type outside the class is converted to, if it may be.
    pub fn fallback(self) -> Option<Scalar> {
        match self {
            Class::Any | Class::Numeric | Class::Float | Class::FloatOrDouble => Some(Scalar::F32),
            Class::Integer | Class::Integer32 | Class::Integer16Or32 => Some(Scalar::I32),
            Class::Integer64 => Some(Scalar::I64),
            _ => None,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Class::Any | Class::Numeric => "a number",
            Class::Float | Class::FloatOrDouble => "a floating-point number",
            Class::Integer | Class::Integer32 | Class::Integer64 | Class::Integer16Or32 => "an integer",
            Class::OnlyDouble => "a 'double'",
            Class::OnlyUnsigned => "an unsigned integer",
            Class::OnlySigned16Or32 => "a signed integer of 16 or 32 bits",
            Class::Only16Bits => "a 16-bit number",
            Class::Only32Bits => "a 32-bit number",
            Class::OnlyAtomic => "an integer of 32 or 64 bits",
            Class::OnlyAtomicOrFloat => "a 'float' or an integer of 32 or 64 bits",
            Class::OnlyFloat32 => "a 'float'",
        }
    }
}

/// The element of a numeric parameter, or the whole type of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Void,
    Fixed(Scalar),
    /// One type of the row's [`Class`], common to all parameters that have this.
    Generic,
    /// `half`, whatever that is in this compile.
    Half,
    /// The object's template argument.
    Contents,
    /// The scalar of the object's template argument.
    ContentsScalar,
    /// The call's template argument; without one, the argument's type, or `uint` for a result.
    Explicit,
    Sampler,
    ComparisonSampler,
    AnySampler,
    /// The texture that a feedback texture is paired with.
    PairedTexture,
    AccelerationStructure,
    RayDesc,
    /// Any struct.
    Struct,
    /// A writable resource, or a node's records.
    Memory,
    String,
    BufferPointer,
    GroupRecords,
    ThreadRecords,
}

/// The shape of a numeric parameter. Scalar arguments are repeated to fill it, and longer ones are cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
    /// One shape, common to all parameters that have this or one of the next three.
    Any,
    AnyVector,
    AnyMatrix,
    SquareMatrix,
    Transposed,
    /// As `mul` combines its operands.
    Product,
    /// The texture's axes.
    Axes,
    /// The texture's axes and its array index.
    Coordinate,
    CoordinateAndLevel,
    /// One scalar parameter for each of the texture's extents.
    EachExtent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// Converted from the pattern's type on the way out.
    Out,
    /// A place that is worked on directly. Its type alone settles [`Element::Generic`].
    Reference,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub element: Element,
    pub extent: Extent,
    pub passing: Passing,
    /// Whether the arguments may end before this one.
    pub is_optional: bool,
    /// Where the argument goes, for an operation that takes [`TextureOperand`]s.
    pub slot: Option<TextureOperand>,
}

pub(super) const fn shaped(element: Element, extent: Extent) -> Parameter {
    Parameter { element, extent, passing: Passing::In, is_optional: false, slot: None }
}

pub(super) const fn whole(element: Element) -> Parameter {
    shaped(element, Extent::Scalar)
}

impl Parameter {
    pub(super) const fn with(self, extent: Extent) -> Parameter {
        Parameter { extent, ..self }
    }

    pub(super) const fn x(self, length: u8) -> Parameter {
        self.with(Extent::Vector(length))
    }

    pub(super) const fn out(self) -> Parameter {
        Parameter { passing: Passing::Out, ..self }
    }

    pub(super) const fn reference(self) -> Parameter {
        Parameter { passing: Passing::Reference, ..self }
    }

    pub(super) const fn optional(self) -> Parameter {
        Parameter { is_optional: true, ..self }
    }

    pub(super) const fn at(self, slot: TextureOperand) -> Parameter {
        Parameter { slot: Some(slot), ..self }
    }
}

pub(super) const VOID: Parameter = whole(Element::Void);
pub(super) const BOOL: Parameter = whole(Element::Fixed(Scalar::Bool));
pub(super) const INT: Parameter = whole(Element::Fixed(Scalar::I32));
pub(super) const UINT: Parameter = whole(Element::Fixed(Scalar::U32));
pub(super) const UINT64: Parameter = whole(Element::Fixed(Scalar::U64));
pub(super) const FLOAT: Parameter = whole(Element::Fixed(Scalar::F32));
pub(super) const FLOAT3X4: Parameter = FLOAT.with(Extent::Matrix(3, 4));
pub(super) const FLOAT4X3: Parameter = FLOAT.with(Extent::Matrix(4, 3));
pub(super) const EXPLICIT: Parameter = whole(Element::Explicit);
pub(super) const SCENE: Parameter = whole(Element::AccelerationStructure);
pub(super) const RAY: Parameter = whole(Element::RayDesc);
/// The generic scalar.
pub(super) const S: Parameter = whole(Element::Generic);
/// The generic vector.
pub(super) const V: Parameter = shaped(Element::Generic, Extent::AnyVector);
/// The generic scalar, vector or matrix.
pub(super) const T: Parameter = shaped(Element::Generic, Extent::Any);
