//! The types of things that are bound to registers.

use crate::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ResourceType {
    pub kind: ResourceKind,
    pub access: Access,
    /// The texel, element or contents; `void` where there is none.
    pub element: Type,
    pub normalization: Normalization,
    /// The orientation of `element`, if that is a matrix.
    pub row_major: bool,
    /// The second template argument of a multisampled texture, or 0.
    pub samples: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ResourceKind {
    Texture(TextureShape),
    /// `vk::SampledTexture*`: a texture with its sampler.
    SampledTexture(TextureShape),
    Feedback {
        arrayed: bool,
        kind: FeedbackKind,
    },
    SubpassInput {
        multisampled: bool,
    },
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    /// `ConstantBuffer<T>`, a `cbuffer` block or `$Globals`.
    ConstantBuffer,
    /// `TextureBuffer<T>` or a `tbuffer` block.
    TextureBuffer,
    Sampler {
        comparison: bool,
    },
    AccelerationStructure,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
    Append,
    Consume,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TextureShape {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FeedbackKind {
    MinMip,
    MipRegionUsed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Normalization {
    #[default]
    None,
    Unorm,
    Snorm,
}

/// The kind of register, in the order of DXIL's resource classes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum ResourceClass {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl ResourceClass {
    pub const fn letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::Cbv => 'b',
            Self::Sampler => 's',
        }
    }
}

impl TextureShape {
    /// The components of a gradient, and of a coordinate without its array index.
    pub const fn axes(self) -> u32 {
        match self.dimension {
            Dimension::D1 => 1,
            Dimension::D2 => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    pub const fn coordinates(self) -> u32 {
        self.axes() + self.arrayed as u32
    }

    /// How many of width, height, depth and array length `GetDimensions` gives.
    pub const fn extents(self) -> u32 {
        self.coordinates() - matches!(self.dimension, Dimension::Cube) as u32
    }
}

impl ResourceType {
    pub const fn new(kind: ResourceKind, access: Access, element: Type) -> ResourceType {
        ResourceType { kind, access, element, normalization: Normalization::None, row_major: false, samples: 0 }
    }

    pub const fn class(self) -> ResourceClass {
        match (self.kind, self.access) {
            (ResourceKind::ConstantBuffer, _) => ResourceClass::Cbv,
            (ResourceKind::Sampler { .. }, _) => ResourceClass::Sampler,
            (ResourceKind::Feedback { .. }, _) => ResourceClass::Uav,
            (_, Access::Read) => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }

    pub const fn is_writable(self) -> bool {
        matches!(self.class(), ResourceClass::Uav)
    }

    pub const fn texture_shape(self) -> Option<TextureShape> {
        match self.kind {
            ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape) => Some(shape),
            ResourceKind::Feedback { arrayed, .. } => {
                Some(TextureShape { dimension: Dimension::D2, arrayed, multisampled: false })
            }
            _ => None,
        }
    }

    /// Whether this is a texture with a mip chain.
    pub const fn has_levels(self) -> bool {
        !self.is_writable() && matches!(self.texture_shape(), Some(TextureShape { multisampled: false, .. }))
    }
}
