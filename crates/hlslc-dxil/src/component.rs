//! DXIL's component types.

use hlslc_lang::{Normalization, Scalar};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ComponentType {
    I1 = 1,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    SnormF16,
    UnormF16,
    SnormF32,
    UnormF32,
    SnormF64,
    UnormF64,
}

impl ComponentType {
    pub fn new(scalar: Scalar, normalization: Normalization) -> ComponentType {
        let float = |plain, snorm, unorm| match normalization {
            Normalization::None => plain,
            Normalization::Snorm => snorm,
            Normalization::Unorm => unorm,
        };
        match scalar.erased() {
            Scalar::Bool => Self::I1,
            Scalar::I16 | Scalar::MinInt => Self::I16,
            Scalar::U16 | Scalar::MinUint => Self::U16,
            Scalar::I32 => Self::I32,
            Scalar::I64 => Self::I64,
            Scalar::U64 => Self::U64,
            Scalar::F16 | Scalar::MinFloat => float(Self::F16, Self::SnormF16, Self::UnormF16),
            Scalar::F32 => float(Self::F32, Self::SnormF32, Self::UnormF32),
            Scalar::F64 => float(Self::F64, Self::SnormF64, Self::UnormF64),
            _ => Self::U32,
        }
    }

    /// As the listing's table of bindings spells it.
    pub fn name(self) -> String {
        format!("{self:?}").replace("norm", "norm_").to_ascii_lowercase()
    }
}
