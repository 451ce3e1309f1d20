//! Direct3D signatures: an entry point's parameters as elements, each with its semantic and its registers.

mod checks;
mod flatten;
mod pack;

pub use flatten::{Parameter, SignatureBuilder, SignatureOptions, leaf_count};
pub use pack::Packing;

use std::ops::{Index, IndexMut};

use hlslc_lang::{Normalization, Qualifiers, Scalar};
use hlslc_source::Location;
use smallvec::SmallVec;

use crate::semantic::{Role, SignaturePoint, SystemValue};

/// The registers that a signature, or one stream of it, can use.
pub const MAX_ROWS: u32 = 32;

/// A scalar, vector or matrix of a parameter, with a row for each element of the arrays around it.
#[derive(Clone, Debug)]
pub struct SignatureElement {
    /// The semantic without its index.
    pub name: String,
    /// The semantic index of each row.
    pub indices: SmallVec<[u32; 4]>,
    /// [`SystemValue::None`] wherever the role is [`Role::Arbitrary`].
    pub system_value: SystemValue,
    pub role: Role,
    pub point: SignaturePoint,
    pub scalar: Scalar,
    pub normalization: Normalization,
    pub interpolation: Interpolation,
    pub columns: u8,
    pub stream: u8,
    /// The first row and column, if the element has registers.
    pub start: Option<(u8, u8)>,
    /// The columns that the code reads or writes, from bit 0 whatever the first column is.
    pub used: u8,
    /// The columns that it reaches by a row that is no constant.
    pub dynamically_indexed: u8,
    pub location: Location,
}

impl SignatureElement {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    pub fn first_column(&self) -> u8 {
        self.start.map_or(0, |(_, column)| column)
    }

    /// The components that the element takes in its registers.
    pub fn mask(&self) -> u8 {
        ((1 << self.columns) - 1) << self.first_column()
    }
}

/// Numbered as in DXIL.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    Undefined,
    Constant,
    Linear,
    Centroid,
    NoPerspective,
    NoPerspectiveCentroid,
    Sample,
    NoPerspectiveSample,
}

impl Interpolation {
    pub const ALL: [Interpolation; 8] = {
        use Interpolation::*;
        [Undefined, Constant, Linear, Centroid, NoPerspective, NoPerspectiveCentroid, Sample, NoPerspectiveSample]
    };

    pub fn from_qualifiers(qualifiers: Qualifiers) -> Interpolation {
        let has = |qualifier| qualifiers.intersects(qualifier);
        let mode = match () {
            () if has(Qualifiers::NO_INTERPOLATION) => return Self::Constant,
            () if has(Qualifiers::SAMPLE) => Self::Sample,
            () if has(Qualifiers::CENTROID) => Self::Centroid,
            () if has(Qualifiers::LINEAR | Qualifiers::NO_PERSPECTIVE) => Self::Linear,
            () => Self::Undefined,
        };
        if has(Qualifiers::NO_PERSPECTIVE) { mode.without_perspective() } else { mode }
    }

    pub fn without_perspective(self) -> Interpolation {
        match self {
            Self::Linear => Self::NoPerspective,
            Self::Centroid => Self::NoPerspectiveCentroid,
            Self::Sample => Self::NoPerspectiveSample,
            other => other,
        }
    }

    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::Sample | Self::NoPerspectiveSample)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SignatureKind {
    Input,
    Output,
    /// The patch constants of a hull or domain shader, or the primitives of a mesh shader.
    Patch,
}

impl SignatureKind {
    pub const ALL: [SignatureKind; 3] = [Self::Input, Self::Output, Self::Patch];

    pub fn of(point: SignaturePoint) -> SignatureKind {
        use SignaturePoint::*;
        match point {
            PatchConstantOut | DomainIn | MeshPrimitiveOut => Self::Patch,
            VertexOut | HullPointOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut => Self::Output,
            _ => Self::Input,
        }
    }
}

/// The three signatures of an entry point. An element's id is its position.
#[derive(Clone, Default, Debug)]
pub struct Signatures([Vec<SignatureElement>; 3]);

impl Index<SignatureKind> for Signatures {
    type Output = Vec<SignatureElement>;

    fn index(&self, kind: SignatureKind) -> &Self::Output {
        &self.0[kind as usize]
    }
}

impl IndexMut<SignatureKind> for Signatures {
    fn index_mut(&mut self, kind: SignatureKind) -> &mut Self::Output {
        &mut self.0[kind as usize]
    }
}

impl Signatures {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn has(&self, kind: SignatureKind, value: SystemValue) -> bool {
        self[kind].iter().any(|element| element.system_value == value)
    }

    /// One past the last component, counting four to a row, that a stream of a signature takes.
    pub fn component_count(&self, kind: SignatureKind, stream: u8) -> u32 {
        let end = |element: &SignatureElement| {
            let (row, column) = element.start.filter(|_| element.stream == stream)?;
            Some((u32::from(row) + element.rows() - 1) * 4 + u32::from(column + element.columns))
        };
        self[kind].iter().filter_map(end).max().unwrap_or(0)
    }
}

/// How the code reaches one scalar, vector or matrix of a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Leaf {
    Element(SignatureKind, u32),
    /// Render targets cannot be indexed, so each row is an output element: this one and those after it.
    Targets(u32),
    /// Through the system value's own operation.
    Intrinsic(SystemValue),
    /// An error has been reported.
    Invalid,
}
