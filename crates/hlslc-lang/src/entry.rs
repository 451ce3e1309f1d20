//! The attributes of entry points, and the state objects that a library declares.

use hlslc_source::{Location, Name};

use crate::{InlineRequirements, Stage};

#[derive(Clone, Default, Debug)]
pub struct EntryAttributes {
    /// `[shader("...")]`.
    pub stage: Option<Stage>,
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub root_signature: Option<RootSignatureText>,
    pub early_depth_stencil: bool,
    pub wave_ops_include_helper_lanes: bool,
    pub max_vertex_count: Option<u32>,
    pub instances: Option<u32>,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    pub output_topology: Option<OutputTopology>,
    pub output_control_points: Option<u32>,
    pub max_tessellation_factor: Option<f32>,
    pub node: NodeAttributes,
    /// Attributes that only name a SPIR-V execution mode (`vk::post_depth_coverage`, `vk::spvexecutionmode`, ...).
    pub execution_modes: Vec<u32>,
    pub requirements: InlineRequirements,
}

#[derive(Clone, Debug)]
pub struct RootSignatureText {
    pub text: String,
    pub location: Location,
}

/// `[WaveSize(min, max, preferred)]`. What is left out is 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Domain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Partitioning {
    Integer,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OutputTopology {
    Point,
    Line,
    Triangle,
    TriangleClockwise,
    TriangleCounterClockwise,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct NodeAttributes {
    pub launch: Option<NodeLaunch>,
    pub is_program_entry: bool,
    pub id: Option<(Name, u32)>,
    pub local_root_arguments_index: Option<u32>,
    pub shares_input_of: Option<(Name, u32)>,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub max_recursion_depth: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NodeLaunch {
    Broadcasting,
    Coalescing,
    Thread,
}

/// A ray tracing subobject.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: Name,
    pub location: Location,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    GlobalRootSignature(RootSignatureText),
    LocalRootSignature(RootSignatureText),
    /// `exports` is a list with semicolons, as written.
    ExportsAssociation {
        subobject: String,
        exports: String,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    /// `flags` is there for `RaytracingPipelineConfig1`.
    PipelineConfig {
        max_recursion_depth: u32,
        flags: Option<u32>,
    },
    /// `intersection` is there for a procedural primitive's group.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        intersection: Option<String>,
    },
}
