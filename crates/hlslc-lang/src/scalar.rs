//! The scalar types.

/// The element of a scalar, vector or matrix.
///
/// Those from [`Scalar::Half32`] on matter only to the checker: the IR sees their [`Scalar::erased`] form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(u8)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    MinInt,
    MinUint,
    MinFloat,
    /// `half` without `-enable-16bit-types`: a `float` that overloads tell apart.
    Half32,
    /// `int8_t4_packed`.
    PackedI8,
    /// `uint8_t4_packed`.
    PackedU8,
    LiteralInt,
    LiteralFloat,
    /// `min10float`, which only overloads tell from `min16float`.
    Min10Float,
    /// `min12int`, which only overloads tell from `min16int`.
    Min12Int,
    /// With `-enable-16bit-types`, the five minimum-precision types are 16-bit types that overloads tell apart.
    NativeMinFloat,
    NativeMin10Float,
    NativeMinInt,
    NativeMin12Int,
    NativeMinUint,
}

impl Scalar {
    pub(crate) const ALL: [Scalar; 25] = {
        use Scalar::*;
        [
            Bool,
            I16,
            U16,
            I32,
            U32,
            I64,
            U64,
            F16,
            F32,
            F64,
            MinInt,
            MinUint,
            MinFloat,
            Half32,
            PackedI8,
            PackedU8,
            LiteralInt,
            LiteralFloat,
            Min10Float,
            Min12Int,
            NativeMinFloat,
            NativeMin10Float,
            NativeMinInt,
            NativeMin12Int,
            NativeMinUint,
        ]
    };

    /// The type that this one is another spelling of, or else itself.
    pub const fn plain(self) -> Scalar {
        match self {
            Self::Min10Float => Self::MinFloat,
            Self::Min12Int => Self::MinInt,
            Self::NativeMinFloat | Self::NativeMin10Float => Self::F16,
            Self::NativeMinInt | Self::NativeMin12Int => Self::I16,
            Self::NativeMinUint => Self::U16,
            other => other,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self.plain(), Self::F16 | Self::F32 | Self::F64 | Self::MinFloat | Self::Half32 | Self::LiteralFloat)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self.plain(), Self::I16 | Self::I32 | Self::I64 | Self::MinInt | Self::LiteralInt)
    }

    pub const fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self.plain(), Self::MinInt | Self::MinUint | Self::MinFloat)
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    /// The width in a buffer, which is also the width at which constants fold.
    pub const fn bits(self) -> u32 {
        match self.plain() {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I64 | Self::U64 | Self::F64 | Self::LiteralInt | Self::LiteralFloat => 64,
            _ => 32,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits() / 8
    }

    /// The type that stands for this one after checking. Literals keep their full width.
    pub const fn erased(self) -> Scalar {
        match self {
            Self::Half32 => Self::F32,
            Self::PackedI8 | Self::PackedU8 => Self::U32,
            Self::LiteralInt => Self::I64,
            Self::LiteralFloat => Self::F64,
            other => other.plain(),
        }
    }

    /// The unsigned integer of the same width.
    pub const fn unsigned(self) -> Scalar {
        match self.bits() {
            _ if self.is_min_precision() => Self::MinUint,
            16 => Self::U16,
            64 => Self::U64,
            _ => Self::U32,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "int64_t",
            Self::U64 => "uint64_t",
            Self::F16 | Self::Half32 => "half",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::Min10Float | Self::NativeMin10Float => "min10float",
            Self::Min12Int | Self::NativeMin12Int => "min12int",
            Self::MinInt | Self::NativeMinInt => "min16int",
            Self::MinUint | Self::NativeMinUint => "min16uint",
            Self::MinFloat | Self::NativeMinFloat => "min16float",
            Self::PackedI8 => "int8_t4_packed",
            Self::PackedU8 => "uint8_t4_packed",
            Self::LiteralInt => "literal int",
            Self::LiteralFloat => "literal float",
        }
    }
}
