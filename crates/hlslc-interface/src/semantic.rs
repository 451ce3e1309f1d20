//! System values, and what each means at each point where values enter or leave a stage.

use hlslc_lang::{Qualifiers, ShaderModel, Stage};

/// A place where values enter or leave a stage.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SignaturePoint {
    VertexIn,
    VertexOut,
    /// The parameters of a patch constant function that are no patch.
    PatchFunctionIn,
    /// The parameters of a hull shader that are no patch.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchConstantOut,
    /// Patch constants, and the other parameters of a domain shader that are no patch.
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    /// The inputs of a geometry shader beside its primitive.
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// Also the inputs of a node.
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    AmplificationIn,
}

/// How a parameter is passed, as far as that decides its [`SignaturePoint`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Passing {
    In,
    /// An `out` parameter, a return value or a stream.
    Out,
    InputPatch,
    OutputPatch,
}

impl SignaturePoint {
    /// Where a parameter of an entry point, or of a hull shader's patch constant function, belongs.
    pub fn of(stage: Stage, passing: Passing, qualifiers: Qualifiers, in_patch_function: bool) -> Option<Self> {
        use Passing::*;
        Some(match (stage, passing) {
            (Stage::Vertex, In) => Self::VertexIn,
            (Stage::Vertex, Out) => Self::VertexOut,
            (Stage::Hull, In) if in_patch_function => Self::PatchFunctionIn,
            (Stage::Hull, Out) if in_patch_function => Self::PatchConstantOut,
            (Stage::Hull, In) => Self::HullIn,
            (Stage::Hull, InputPatch) => Self::HullPointIn,
            (Stage::Hull, Out | OutputPatch) => Self::HullPointOut,
            (Stage::Domain, In) => Self::DomainIn,
            (Stage::Domain, InputPatch | OutputPatch) => Self::DomainPointIn,
            (Stage::Domain, Out) => Self::DomainOut,
            (Stage::Geometry, In) if !qualifiers.intersects(Qualifiers::PRIMITIVE_KIND) => Self::GeometryIn,
            (Stage::Geometry, In | InputPatch) => Self::GeometryVertexIn,
            (Stage::Geometry, Out) => Self::GeometryOut,
            (Stage::Pixel, In) => Self::PixelIn,
            (Stage::Pixel, Out) => Self::PixelOut,
            (Stage::Compute | Stage::Node, In) => Self::ComputeIn,
            (Stage::Mesh, In) => Self::MeshIn,
            (Stage::Mesh, Out) if qualifiers.contains(Qualifiers::VERTICES) => Self::MeshVertexOut,
            (Stage::Mesh, Out) if qualifiers.contains(Qualifiers::PRIMITIVES) => Self::MeshPrimitiveOut,
            (Stage::Amplification, In) => Self::AmplificationIn,
            _ => return None,
        })
    }

    /// Whether values here say how they are interpolated.
    pub fn interpolates(self) -> bool {
        use SignaturePoint::*;
        self.is_per_vertex() || matches!(self, VertexOut | HullPointOut | DomainOut | GeometryOut | PixelIn)
    }

    /// Whether a parameter here is an array with an element for each vertex or primitive. So is a patch constant
    /// function's `OutputPatch`.
    pub fn is_per_vertex(self) -> bool {
        use SignaturePoint::*;
        matches!(self, HullPointIn | DomainPointIn | GeometryVertexIn | MeshVertexOut | MeshPrimitiveOut)
    }

    /// The point in the words of an error message.
    pub fn description(self) -> &'static str {
        match self {
            Self::VertexIn => "a vertex shader's input",
            Self::VertexOut => "a vertex shader's output",
            Self::PatchFunctionIn => "a patch constant function's input",
            Self::HullIn => "a hull shader's input",
            Self::HullPointIn => "a hull shader's input control point",
            Self::HullPointOut => "a hull shader's output control point",
            Self::PatchConstantOut => "a patch constant function's output",
            Self::DomainIn => "a domain shader's input",
            Self::DomainPointIn => "a domain shader's control point",
            Self::DomainOut => "a domain shader's output",
            Self::GeometryVertexIn => "a geometry shader's input vertex",
            Self::GeometryIn => "a geometry shader's input",
            Self::GeometryOut => "a geometry shader's output",
            Self::PixelIn => "a pixel shader's input",
            Self::PixelOut => "a pixel shader's output",
            Self::ComputeIn => "a compute shader's input",
            Self::MeshIn => "a mesh shader's input",
            Self::MeshVertexOut => "a mesh shader's vertex",
            Self::MeshPrimitiveOut => "a mesh shader's primitive",
            Self::AmplificationIn => "an amplification shader's input",
        }
    }
}

/// What a semantic is at a signature point.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// Data that only shaders read.
    Arbitrary,
    /// Passed in a register, and read by the fixed stages too.
    System,
    /// Passed in a register, which the system can fill.
    Generated,
    ClipOrCull,
    TessFactor,
    Target,
    /// In the signature, with no register.
    Unpacked,
    /// In the signature with no register, and read by an operation of its own.
    Shadow,
    /// Read by an operation of its own, and in no signature.
    Intrinsic,
}

macro_rules! system_values {
    ($($value:ident $name:literal $minor:literal { $($role:ident: $($point:ident)|+),* })*) => {
        /// Numbered as DXIL's semantic kinds.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum SystemValue { $($value),* }

        impl SystemValue {
            pub const ALL: &[SystemValue] = &[$(Self::$value),*];

            pub fn name(self) -> &'static str { match self { $(Self::$value => $name),* } }

            pub fn least_model(self) -> ShaderModel { ShaderModel(match self { $(Self::$value => $minor),* }) }

            /// None where the value cannot be used.
            pub fn role(self, point: SignaturePoint) -> Option<Role> {
                match (self, point) {
                    $($((Self::$value, $(SignaturePoint::$point)|+) => Some(Role::$role),)*)*
                    _ => None,
                }
            }
        }
    };
}

system_values! {
    None "" 0 {
        Arbitrary: VertexIn | VertexOut | HullPointIn | HullPointOut | PatchConstantOut | DomainIn | DomainPointIn
            | DomainOut | GeometryVertexIn | GeometryOut | PixelIn | MeshVertexOut | MeshPrimitiveOut
    }
    VertexId "SV_VertexID" 0 { System: VertexIn }
    InstanceId "SV_InstanceID" 0 {
        System: VertexIn,
        Arbitrary: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn
    }
    Position "SV_Position" 0 {
        System: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshVertexOut,
        Arbitrary: VertexIn | PatchConstantOut | DomainIn
    }
    RenderTargetArrayIndex "SV_RenderTargetArrayIndex" 0 {
        System: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshPrimitiveOut,
        Arbitrary: VertexIn | PatchConstantOut | DomainIn
    }
    ViewportArrayIndex "SV_ViewportArrayIndex" 0 {
        System: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshPrimitiveOut,
        Arbitrary: VertexIn | PatchConstantOut | DomainIn
    }
    ClipDistance "SV_ClipDistance" 0 {
        ClipOrCull: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshVertexOut,
        Arbitrary: VertexIn | PatchConstantOut | DomainIn
    }
    CullDistance "SV_CullDistance" 0 {
        ClipOrCull: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshVertexOut,
        Arbitrary: VertexIn | PatchConstantOut | DomainIn
    }
    OutputControlPointId "SV_OutputControlPointID" 0 { Intrinsic: HullIn }
    DomainLocation "SV_DomainLocation" 0 { Intrinsic: DomainIn }
    PrimitiveId "SV_PrimitiveID" 0 {
        Intrinsic: PatchFunctionIn | HullIn | DomainIn,
        Shadow: GeometryIn,
        Generated: GeometryOut | PixelIn,
        System: MeshPrimitiveOut
    }
    GsInstanceId "SV_GSInstanceID" 0 { Intrinsic: GeometryIn }
    SampleIndex "SV_SampleIndex" 0 { Shadow: PixelIn }
    IsFrontFace "SV_IsFrontFace" 0 { Generated: GeometryOut | PixelIn }
    Coverage "SV_Coverage" 0 { Intrinsic: PixelIn, Unpacked: PixelOut }
    InnerCoverage "SV_InnerCoverage" 0 { Intrinsic: PixelIn }
    Target "SV_Target" 0 { Target: PixelOut }
    Depth "SV_Depth" 0 { Unpacked: PixelOut }
    DepthLessEqual "SV_DepthLessEqual" 0 { Unpacked: PixelOut }
    DepthGreaterEqual "SV_DepthGreaterEqual" 0 { Unpacked: PixelOut }
    StencilRef "SV_StencilRef" 0 { Unpacked: PixelOut }
    DispatchThreadId "SV_DispatchThreadID" 0 { Intrinsic: ComputeIn | MeshIn | AmplificationIn }
    GroupId "SV_GroupID" 0 { Intrinsic: ComputeIn | MeshIn | AmplificationIn }
    GroupIndex "SV_GroupIndex" 0 { Intrinsic: ComputeIn | MeshIn | AmplificationIn }
    GroupThreadId "SV_GroupThreadID" 0 { Intrinsic: ComputeIn | MeshIn | AmplificationIn }
    TessFactor "SV_TessFactor" 0 { TessFactor: PatchConstantOut | DomainIn }
    InsideTessFactor "SV_InsideTessFactor" 0 { TessFactor: PatchConstantOut | DomainIn }
    ViewId "SV_ViewID" 1 { Intrinsic: VertexIn | PatchFunctionIn | HullIn | DomainIn | GeometryIn | PixelIn | MeshIn }
    Barycentrics "SV_Barycentrics" 1 { Unpacked: PixelIn }
    ShadingRate "SV_ShadingRate" 4 {
        System: VertexOut | HullPointIn | HullPointOut | DomainPointIn | DomainOut | GeometryVertexIn | GeometryOut
            | PixelIn | MeshPrimitiveOut
    }
    CullPrimitive "SV_CullPrimitive" 0 { Intrinsic: PixelIn, Unpacked: MeshPrimitiveOut }
    StartVertexLocation "SV_StartVertexLocation" 8 { Intrinsic: VertexIn }
    StartInstanceLocation "SV_StartInstanceLocation" 8 { Intrinsic: VertexIn }
}

impl SystemValue {
    /// Reads a semantic without its index, in any letter case. An unknown name that starts with `SV_` gives nothing.
    pub fn from_name(name: &str) -> Option<SystemValue> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(SystemValue::None);
        }
        Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
    }

    /// What a Direct3D 9 semantic stands for under `-Gec`.
    pub fn from_legacy_name(name: &str, point: SignaturePoint) -> Option<SystemValue> {
        let legacy = [
            ("COLOR", SignaturePoint::PixelOut, Self::Target),
            ("DEPTH", SignaturePoint::PixelOut, Self::Depth),
            ("POSITION", SignaturePoint::VertexOut, Self::Position),
            ("VPOS", SignaturePoint::PixelIn, Self::Position),
        ];
        legacy.iter().find(|row| row.1 == point && row.0.eq_ignore_ascii_case(name)).map(|row| row.2)
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }
}

/// Splits `TEXCOORD3` into its name and index.
pub fn split_index(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn system_values_are_read_in_any_letter_case() {
        assert_eq!(SystemValue::from_name("sv_POSITION"), Some(SystemValue::Position));
        assert_eq!(SystemValue::from_name("POSITION"), Some(SystemValue::None));
        assert_eq!(SystemValue::from_name("SV_Colour"), None);
        assert_eq!(split_index("SV_Target12"), ("SV_Target", 12));
    }

    #[test]
    fn a_position_is_plain_data_on_its_way_into_a_vertex_shader() {
        assert_eq!(SystemValue::Position.role(SignaturePoint::VertexIn), Some(Role::Arbitrary));
        assert_eq!(SystemValue::Position.role(SignaturePoint::PixelOut), None);
    }
}
