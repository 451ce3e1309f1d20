//! Shader stages, shader models and the profiles that pair them.

use std::fmt;

/// In the order of DXIL's shader kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
}

/// Each stage with its name in `[shader("...")]`, its profile's prefix and the least minor version of that profile.
const STAGES: [(Stage, &str, &str, u8); 16] = [
    (Stage::Pixel, "pixel", "ps", 0),
    (Stage::Vertex, "vertex", "vs", 0),
    (Stage::Geometry, "geometry", "gs", 0),
    (Stage::Hull, "hull", "hs", 0),
    (Stage::Domain, "domain", "ds", 0),
    (Stage::Compute, "compute", "cs", 0),
    (Stage::Library, "library", "lib", 1),
    (Stage::RayGeneration, "raygeneration", "lib", 3),
    (Stage::Intersection, "intersection", "lib", 3),
    (Stage::AnyHit, "anyhit", "lib", 3),
    (Stage::ClosestHit, "closesthit", "lib", 3),
    (Stage::Miss, "miss", "lib", 3),
    (Stage::Callable, "callable", "lib", 3),
    (Stage::Mesh, "mesh", "ms", 5),
    (Stage::Amplification, "amplification", "as", 5),
    (Stage::Node, "node", "lib", 8),
];

impl Stage {
    /// By DXIL's numbers, which are the variants' own.
    pub fn from_number(number: u32) -> Option<Stage> {
        STAGES.get(number as usize).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn prefix(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub fn least_model(self) -> ShaderModel {
        ShaderModel(STAGES[self as usize].3)
    }

    /// Reads the argument of `[shader("...")]`.
    pub fn from_name(name: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == name && row.0 != Stage::Library).map(|row| row.0)
    }

    pub fn from_prefix(prefix: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.2 == prefix).map(|row| row.0)
    }

    pub fn is_ray_tracing(self) -> bool {
        (Stage::RayGeneration..=Stage::Callable).contains(&self)
    }
}

/// A set of stages.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stages(pub u16);

impl Stages {
    pub const ALL: Stages = Stages(u16::MAX);

    pub const fn of(stages: &[Stage]) -> Stages {
        match stages {
            [] => Stages(0),
            [first, rest @ ..] => Stages(1 << *first as u16 | Stages::of(rest).0),
        }
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 != 0
    }
}

/// Shader model 6, by its minor version.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct ShaderModel(pub u8);

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_6_{}", self.stage.prefix(), self.model.0)
    }
}

/// The argument of `-HV`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default, Debug)]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}
