//! What an object tells an application, in one form for both targets. Its JSON has the same names.

use hlslc_lang::{Normalization, Scalar};
use serde::Serialize;

pub use crate::signature::Interpolation;

/// Rises when a field changes its meaning or goes away. New fields leave it as it is.
pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Debug, Serialize)]
pub struct Reflection {
    pub version: u32,
    /// `dxil` or `spirv`.
    pub target: &'static str,
    /// A profile such as `ps_6_6`, or a SPIR-V version such as `1.6`.
    pub profile: String,
    /// The compiler that wrote a DXIL object.
    pub producer: String,
    /// Direct3D's optional features, or SPIR-V's capabilities and extensions.
    pub features: Vec<String>,
    pub resources: Vec<Resource>,
    /// With the other functions that a DXIL library defines.
    pub entry_points: Vec<EntryPoint>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    ShaderResource,
    UnorderedAccess,
    ConstantBuffer,
    Sampler,
    /// Vulkan only, as is the next.
    PushConstants,
    CombinedImageSampler,
}

/// Defines an enum whose variants DXIL numbers from 1.
macro_rules! numbered {
    ($(#[$attribute:meta])* $name:ident { $first:ident, $($variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Debug, Serialize)]
        $(#[$attribute])*
        pub enum $name { $first = 1, $($variant),* }

        impl $name {
            pub fn from_number(number: u32) -> Option<Self> {
                [Self::$first, $(Self::$variant),*].get(number.checked_sub(1)? as usize).copied()
            }
        }
    };
}

numbered! {
    /// The shape of a resource. SPIR-V cannot tell a raw buffer from a structured buffer of words.
    Kind {
        Texture1D, Texture2D, Texture2DMS, Texture3D, TextureCube, Texture1DArray, Texture2DArray, Texture2DMSArray,
        TextureCubeArray, TypedBuffer, RawBuffer, StructuredBuffer, CBuffer, Sampler, TBuffer, AccelerationStructure,
        FeedbackTexture2D, FeedbackTexture2DArray, SubpassInput,
    }
}

numbered! {
    /// The type of a scalar.
    #[serde(rename_all = "snake_case")]
    ComponentType {
        Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, SnormF16, UnormF16, SnormF32, UnormF32, SnormF64, UnormF64,
    }
}

#[derive(Clone, PartialEq, Debug, Serialize)]
pub struct Resource {
    pub name: String,
    pub class: Class,
    pub kind: Kind,
    /// The register space or the descriptor set. It and the binding are absent where a library leaves them open.
    pub space: Option<u32>,
    /// The first register, or the binding.
    pub binding: Option<u32>,
    /// Absent for an unbounded array.
    pub count: Option<u32>,
    /// The lengths of the array that it is declared as, if any; 0 is unbounded.
    pub array: Vec<u32>,
    /// The scalar of a texel, and how many it has.
    pub texel: Option<(ComponentType, u32)>,
    /// The bytes of a constant buffer, or of one element of a structured buffer.
    pub size: u32,
    /// The variables of a constant buffer, or a structured buffer's element.
    pub members: Vec<Member>,
    pub samples: u32,
    pub has_counter: bool,
    pub is_comparison: bool,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize)]
pub struct Member {
    pub name: String,
    /// From the start of what holds it: in bytes, and in bits for a bit field.
    pub offset: u32,
    /// In the same unit. Padding after the last scalar of a constant buffer's member is not counted.
    pub size: u32,
    /// Absent for a struct.
    pub component: Option<ComponentType>,
    pub is_min_precision: bool,
    pub shape: Shape,
    /// The lengths of nested arrays, outermost first.
    pub array: Vec<u32>,
    /// The name of a struct.
    pub type_name: String,
    /// The fields of a struct, or the bit fields in a scalar.
    pub members: Vec<Member>,
    /// Whether the code reads this variable of a DXIL constant buffer. True where that is not known.
    pub is_used: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Scalar,
    Vector {
        length: u32,
    },
    /// As HLSL declares it.
    Matrix {
        rows: u32,
        columns: u32,
        row_major: bool,
    },
    Struct,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize)]
pub struct EntryPoint {
    pub name: String,
    /// As in `[shader("...")]`, or `library` for another function.
    pub stage: &'static str,
    pub threads: Option<[u32; 3]>,
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    /// Patch constants, or the primitives of a mesh shader.
    pub patch: Vec<StageVariable>,
    /// The positions in [`Reflection::resources`] of those that it uses.
    pub resources: Vec<usize>,
    /// Only for DXIL.
    pub direct3d: Option<Direct3DState>,
}

/// An element of a signature, or a SPIR-V input or output.
#[derive(Clone, PartialEq, Debug, Serialize)]
pub struct StageVariable {
    /// The semantic without its index.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// The name of the system value or the built-in, if it is one here.
    pub system_value: Option<String>,
    /// The first register, or the location.
    pub location: Option<u32>,
    pub first_component: u8,
    pub components: u8,
    pub component: ComponentType,
    pub is_min_precision: bool,
    pub interpolation: Interpolation,
    pub stream: u8,
    /// A bit for each of its components that the code reads or writes. All where that is not known.
    pub used: u8,
    /// A bit for each that the code reaches by a row that is no constant.
    pub dynamically_indexed: u8,
}

/// A stage's fixed-function state, with the numbers of Direct3D's enumerations. What does not apply is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize)]
pub struct Direct3DState {
    /// `D3D_SHADER_REQUIRES_*`.
    pub required_features: u64,
    pub input_primitive: u32,
    pub output_topology: u32,
    pub max_vertices: u32,
    pub instances: u32,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_output: u32,
}

impl Resource {
    /// One resource that has no binding and no contents yet.
    pub fn new(name: String, class: Class, kind: Kind) -> Resource {
        Resource {
            name,
            class,
            kind,
            space: None,
            binding: None,
            count: Some(1),
            array: Vec::new(),
            texel: None,
            size: 0,
            members: Vec::new(),
            samples: 0,
            has_counter: false,
            is_comparison: false,
        }
    }
}

impl Kind {
    /// Whether this is a texture or a typed buffer.
    pub fn is_typed(self) -> bool {
        self <= Self::TypedBuffer
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }
}

impl ComponentType {
    pub fn new(scalar: Scalar, normalization: Normalization) -> ComponentType {
        let float = |plain, snorm, unorm| match normalization {
            Normalization::None => plain,
            Normalization::Snorm => snorm,
            Normalization::Unorm => unorm,
        };
        match scalar.erased() {
            Scalar::Bool => Self::Bool,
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

    /// The scalar of HLSL. A 16-bit component can stand for one of minimum precision.
    pub fn scalar(self, is_min_precision: bool) -> Scalar {
        let by_precision = |minimum, exact| if is_min_precision { minimum } else { exact };
        match self {
            Self::Bool => Scalar::Bool,
            Self::I16 => by_precision(Scalar::MinInt, Scalar::I16),
            Self::U16 => by_precision(Scalar::MinUint, Scalar::U16),
            Self::I32 => Scalar::I32,
            Self::U32 => Scalar::U32,
            Self::I64 => Scalar::I64,
            Self::U64 => Scalar::U64,
            Self::F16 | Self::SnormF16 | Self::UnormF16 => by_precision(Scalar::MinFloat, Scalar::F16),
            Self::F32 | Self::SnormF32 | Self::UnormF32 => Scalar::F32,
            Self::F64 | Self::SnormF64 | Self::UnormF64 => Scalar::F64,
        }
    }

    pub fn normalization(self) -> Normalization {
        match self {
            Self::SnormF16 | Self::SnormF32 | Self::SnormF64 => Normalization::Snorm,
            Self::UnormF16 | Self::UnormF32 | Self::UnormF64 => Normalization::Unorm,
            _ => Normalization::None,
        }
    }
}

impl Member {
    /// The product of the array's lengths.
    pub fn element_count(&self) -> u32 {
        self.array.iter().copied().fold(1, u32::saturating_mul)
    }
}

impl StageVariable {
    /// The components that it takes in its registers.
    pub fn mask(&self) -> u8 {
        (((1u32 << self.components.min(4)) - 1) << self.first_component.min(3)) as u8
    }
}
