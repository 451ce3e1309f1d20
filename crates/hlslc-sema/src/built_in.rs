//! The names that a shader need not declare. Each is recognised from its spelling when it is first looked up.

use crate::Options;
use crate::checker::Checker;
use crate::scope::{Entity, ScopeId, ScopeKind};
use hlslc_lang::intrinsic::{self, Intrinsic};
use hlslc_lang::{Access, Constant, Dimension, FeedbackKind, NodeKind, Object, ResourceKind};
use hlslc_lang::{ResourceType, Scalar, TextureShape, Topology, Type, TypeKind};
use hlslc_source::Name;

#[derive(Clone, Copy, Debug)]
pub(crate) enum BuiltIn {
    Intrinsic(&'static [Intrinsic]),
    Generic(Generic),
    Heap {
        sampler: bool,
    },
    Subobject(SubobjectType),
    /// A type of the effects framework. Its variables are ignored.
    Effect,
}

/// A built-in type that takes template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generic {
    Vector,
    Matrix,
    Resource(ResourceKind, Access),
    Patch { is_output: bool },
    Stream(Topology),
    RayQuery,
    Node(NodeKind),
    BufferPointer,
    SpirvType { is_opaque: bool },
    IntegralConstant,
    Literal,
    NumberedType,
    IsSame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SubobjectType {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    ExportsAssociation,
    ShaderConfig,
    PipelineConfig,
    PipelineConfig1,
    TriangleHitGroup,
    ProceduralHitGroup,
}

/// `NAME=value` pairs. They are one string so that the program holds no pointers to relocate for them.
const CONSTANTS: &str = "RAY_FLAG_NONE=0 RAY_FLAG_FORCE_OPAQUE=1 RAY_FLAG_FORCE_NON_OPAQUE=2 \
    RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH=4 RAY_FLAG_SKIP_CLOSEST_HIT_SHADER=8 \
    RAY_FLAG_CULL_BACK_FACING_TRIANGLES=16 RAY_FLAG_CULL_FRONT_FACING_TRIANGLES=32 RAY_FLAG_CULL_OPAQUE=64 \
    RAY_FLAG_CULL_NON_OPAQUE=128 RAY_FLAG_SKIP_TRIANGLES=256 RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES=512 \
    RAY_FLAG_FORCE_OMM_2_STATE=1024 RAYQUERY_FLAG_NONE=0 RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS=1 \
    COMMITTED_NOTHING=0 COMMITTED_TRIANGLE_HIT=1 COMMITTED_PROCEDURAL_PRIMITIVE_HIT=2 \
    CANDIDATE_NON_OPAQUE_TRIANGLE=0 CANDIDATE_PROCEDURAL_PRIMITIVE=1 \
    HIT_KIND_NONE=0 HIT_KIND_TRIANGLE_FRONT_FACE=254 HIT_KIND_TRIANGLE_BACK_FACE=255 \
    STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS=1 \
    STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS=2 \
    STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS=1 \
    STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS=2 \
    STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS=4 RAYTRACING_PIPELINE_FLAG_NONE=0 \
    RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES=256 RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES=512 \
    RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS=1024 SAMPLER_FEEDBACK_MIN_MIP=0 \
    SAMPLER_FEEDBACK_MIP_REGION_USED=1 UAV_MEMORY=1 GROUP_SHARED_MEMORY=2 NODE_INPUT_MEMORY=4 NODE_OUTPUT_MEMORY=8 \
    ALL_MEMORY=15 GROUP_SYNC=1 GROUP_SCOPE=2 DEVICE_SCOPE=4";

const VULKAN_CONSTANTS: &str =
    "CrossDeviceScope=0 DeviceScope=1 WorkgroupScope=2 SubgroupScope=3 InvocationScope=4 QueueFamilyScope=5";

/// Names to suggest for a misspelt one.
pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    const TYPES: &str = "float float2 float3 float4 float3x3 float4x4 half int uint uint2 uint3 uint4 bool double \
        Texture1D Texture2D Texture3D TextureCube Texture2DArray RWTexture2D RWTexture3D Buffer RWBuffer \
        StructuredBuffer RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer ConstantBuffer SamplerState \
        SamplerComparisonState RaytracingAccelerationStructure RayQuery RayDesc ResourceDescriptorHeap";
    TYPES.split(' ').chain(CONSTANTS.split(' ').filter_map(|pair| Some(pair.split_once('=')?.0)))
}

/// Why a name that HLSL has elsewhere is unknown in this compile.
pub(crate) fn why_missing(text: &str, options: &Options) -> Option<&'static str> {
    let is_legacy = ["tex1D", "tex2D", "tex3D", "texCUBE"].iter().filter_map(|stem| text.strip_prefix(stem));
    match text {
        _ if is_legacy.into_iter().any(|rest| matches!(rest, "" | "bias" | "grad" | "lod" | "proj")) => {
            Some("is from Direct3D 9; call a texture's 'Sample' method")
        }
        _ if !options.enable_16bit_types && numeric_type(text, true).is_some() => Some("needs -enable-16bit-types"),
        "vk" | "SubpassInput" | "SubpassInputMS" if !options.spirv => Some("needs -spirv"),
        "HitObject" | "MaybeReorderThread" => Some("needs shader model 6.9, which hlslc does not support"),
        _ => None,
    }
}

fn constant(table: &str, text: &str) -> Option<Entity> {
    let value = table.split(' ').find_map(|pair| pair.strip_prefix(text)?.strip_prefix('=')?.parse().ok())?;
    Some(Entity::Constant(Constant::from_int(Scalar::U32, value), Type::U32))
}

fn scalar(text: &str, native_16bit: bool) -> Option<Scalar> {
    Some(match (text, native_16bit) {
        ("float" | "float32_t", _) => Scalar::F32,
        ("uint" | "dword" | "uint32_t", _) => Scalar::U32,
        ("int" | "int32_t", _) => Scalar::I32,
        ("bool", _) => Scalar::Bool,
        ("double" | "float64_t", _) => Scalar::F64,
        ("int64_t", _) => Scalar::I64,
        ("uint64_t", _) => Scalar::U64,
        ("half" | "float16_t", true) => Scalar::F16,
        ("int16_t", true) => Scalar::I16,
        ("uint16_t", true) => Scalar::U16,
        ("min16float", true) => Scalar::NativeMinFloat,
        ("min10float", true) => Scalar::NativeMin10Float,
        ("min16int", true) => Scalar::NativeMinInt,
        ("min12int", true) => Scalar::NativeMin12Int,
        ("min16uint", true) => Scalar::NativeMinUint,
        ("half", false) => Scalar::Half32,
        ("min16float", false) => Scalar::MinFloat,
        ("min10float", false) => Scalar::Min10Float,
        ("min16int", false) => Scalar::MinInt,
        ("min12int", false) => Scalar::Min12Int,
        ("min16uint", false) => Scalar::MinUint,
        ("int8_t4_packed", _) => Scalar::PackedI8,
        ("uint8_t4_packed", _) => Scalar::PackedU8,
        _ => return None,
    })
}

/// `float`, `float3` or `float3x4`.
fn numeric_type(text: &str, native_16bit: bool) -> Option<Type> {
    let element = |suffix: usize| scalar(&text[..text.len() - suffix], native_16bit);
    let digit = |byte: &u8| u32::from(byte - b'0');
    match text.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Some(Type::matrix(element(3)?, digit(rows), digit(columns)))
        }
        [.., length @ b'1'..=b'4'] => Some(Type::vector(element(1)?, digit(length))),
        _ => element(0).map(Type::scalar),
    }
}

/// What follows `Texture` in a type's name.
fn texture_shape(text: &str) -> Option<TextureShape> {
    let (text, arrayed) = text.strip_suffix("Array").map_or((text, false), |text| (text, true));
    let (dimension, multisampled) = match text {
        "1D" => (Dimension::D1, false),
        "2D" => (Dimension::D2, false),
        "2DMS" => (Dimension::D2, true),
        "3D" if !arrayed => (Dimension::D3, false),
        "Cube" | "CUBE" => (Dimension::Cube, false),
        _ => return None,
    };
    Some(TextureShape { dimension, arrayed, multisampled })
}

fn resource(text: &str) -> Option<(ResourceKind, Access)> {
    let prefixes = [
        ("RW", Access::ReadWrite),
        ("RasterizerOrdered", Access::RasterizerOrdered),
        ("Append", Access::Append),
        ("Consume", Access::Consume),
    ];
    let split = prefixes.into_iter().find_map(|(prefix, access)| Some((text.strip_prefix(prefix)?, access)));
    let (stem, access) = split.unwrap_or((text, Access::Read));
    let feedback = |arrayed| Some((ResourceKind::Feedback { arrayed, kind: FeedbackKind::MinMip }, Access::ReadWrite));
    let kind = match (stem, access) {
        ("StructuredBuffer", _) => ResourceKind::StructuredBuffer,
        (_, Access::Append | Access::Consume) => return None,
        ("Buffer", _) => ResourceKind::TypedBuffer,
        ("ByteAddressBuffer", _) => ResourceKind::RawBuffer,
        ("ConstantBuffer", Access::Read) => ResourceKind::ConstantBuffer,
        ("TextureBuffer", Access::Read) => ResourceKind::TextureBuffer,
        ("SamplerState" | "sampler", Access::Read) => ResourceKind::Sampler { comparison: false },
        ("SamplerComparisonState", Access::Read) => ResourceKind::Sampler { comparison: true },
        ("RaytracingAccelerationStructure", Access::Read) => ResourceKind::AccelerationStructure,
        ("FeedbackTexture2D", Access::Read) => return feedback(false),
        ("FeedbackTexture2DArray", Access::Read) => return feedback(true),
        _ => {
            let shape = texture_shape(stem.strip_prefix("Texture")?)?;
            (access == Access::Read || shape.dimension != Dimension::Cube).then_some(ResourceKind::Texture(shape))?
        }
    };
    Some((kind, access))
}

fn node_kind(text: &str) -> Option<NodeKind> {
    Some(match text {
        "DispatchNodeInputRecord" => NodeKind::DispatchNodeInputRecord,
        "RWDispatchNodeInputRecord" => NodeKind::RWDispatchNodeInputRecord,
        "GroupNodeInputRecords" => NodeKind::GroupNodeInputRecords,
        "RWGroupNodeInputRecords" => NodeKind::RWGroupNodeInputRecords,
        "ThreadNodeInputRecord" => NodeKind::ThreadNodeInputRecord,
        "RWThreadNodeInputRecord" => NodeKind::RWThreadNodeInputRecord,
        "EmptyNodeInput" => NodeKind::EmptyNodeInput,
        "NodeOutput" => NodeKind::NodeOutput,
        "NodeOutputArray" => NodeKind::NodeOutputArray,
        "EmptyNodeOutput" => NodeKind::EmptyNodeOutput,
        "EmptyNodeOutputArray" => NodeKind::EmptyNodeOutputArray,
        "GroupNodeOutputRecords" => NodeKind::GroupNodeOutputRecords,
        "ThreadNodeOutputRecords" => NodeKind::ThreadNodeOutputRecords,
        _ => return None,
    })
}

fn special(text: &str, spirv: bool) -> Option<BuiltIn> {
    use BuiltIn::{Generic as G, Subobject as S};
    let subpass = |multisampled| G(Generic::Resource(ResourceKind::SubpassInput { multisampled }, Access::Read));
    Some(match text {
        "vector" => G(Generic::Vector),
        "matrix" => G(Generic::Matrix),
        "InputPatch" => G(Generic::Patch { is_output: false }),
        "OutputPatch" => G(Generic::Patch { is_output: true }),
        "PointStream" => G(Generic::Stream(Topology::Point)),
        "LineStream" => G(Generic::Stream(Topology::Line)),
        "TriangleStream" => G(Generic::Stream(Topology::Triangle)),
        "RayQuery" => G(Generic::RayQuery),
        "SubpassInput" if spirv => subpass(false),
        "SubpassInputMS" if spirv => subpass(true),
        "ResourceDescriptorHeap" => BuiltIn::Heap { sampler: false },
        "SamplerDescriptorHeap" => BuiltIn::Heap { sampler: true },
        "StateObjectConfig" => S(SubobjectType::StateObjectConfig),
        "GlobalRootSignature" => S(SubobjectType::GlobalRootSignature),
        "LocalRootSignature" => S(SubobjectType::LocalRootSignature),
        "SubobjectToExportsAssociation" => S(SubobjectType::ExportsAssociation),
        "RaytracingShaderConfig" => S(SubobjectType::ShaderConfig),
        "RaytracingPipelineConfig" => S(SubobjectType::PipelineConfig),
        "RaytracingPipelineConfig1" => S(SubobjectType::PipelineConfig1),
        "TriangleHitGroup" => S(SubobjectType::TriangleHitGroup),
        "ProceduralPrimitiveHitGroup" => S(SubobjectType::ProceduralHitGroup),
        "texture" | "Texture" | "pixelshader" | "PixelShader" | "vertexshader" | "VertexShader" | "pixelfragment"
        | "vertexfragment" | "ComputeShader" | "DomainShader" | "GeometryShader" | "HullShader" | "BlendState"
        | "DepthStencilState" | "DepthStencilView" | "RasterizerState" | "RenderTargetView" | "sampler1D"
        | "sampler2D" | "sampler3D" | "samplerCUBE" => BuiltIn::Effect,
        _ => return None,
    })
}

fn intrinsic(text: &str, is_vulkan: bool) -> Option<Entity> {
    let rows = intrinsic::functions(text);
    (rows.first()?.is_vulkan == is_vulkan).then_some(Entity::BuiltIn(BuiltIn::Intrinsic(rows)))
}

fn vulkan(text: &str) -> Option<Entity> {
    let generic = match text {
        "BufferPointer" => Generic::BufferPointer,
        "SpirvType" => Generic::SpirvType { is_opaque: false },
        "SpirvOpaqueType" => Generic::SpirvType { is_opaque: true },
        "integral_constant" => Generic::IntegralConstant,
        "Literal" => Generic::Literal,
        "ext_type" => Generic::NumberedType,
        _ => match text.strip_prefix("SampledTexture") {
            Some(shape) => Generic::Resource(ResourceKind::SampledTexture(texture_shape(shape)?), Access::Read),
            None => return constant(VULKAN_CONSTANTS, text).or_else(|| intrinsic(text, true)),
        },
    };
    Some(Entity::BuiltIn(BuiltIn::Generic(generic)))
}

impl Checker<'_> {
    /// What `name` means in one of the built-in scopes.
    pub fn built_in(&mut self, scope: ScopeId, name: Name) -> Option<Entity> {
        let text = self.names.text(name);
        match (scope, text) {
            (ScopeId::VULKAN, _) => return vulkan(text),
            (ScopeId::STANDARD, "is_same") => return Some(Entity::BuiltIn(BuiltIn::Generic(Generic::IsSame))),
            (ScopeId::STANDARD, "true_type") => return Some(Entity::Type(self.truth_type(true).into())),
            (ScopeId::STANDARD, "false_type") => return Some(Entity::Type(self.truth_type(false).into())),
            (ScopeId::STANDARD, _) => return None,
            (_, "dx") => {
                return Some(Entity::Namespace(self.symbols.add_scope(Some(scope), ScopeKind::Namespace, name)));
            }
            (_, "vk") if self.options.spirv => return Some(Entity::Namespace(ScopeId::VULKAN)),
            (_, "std") => return Some(Entity::Namespace(ScopeId::STANDARD)),
            _ => {}
        }
        if let Some(ty) = numeric_type(text, self.options.enable_16bit_types) {
            return Some(Entity::Type(ty.into()));
        }
        if let Some(built_in) = special(text, self.options.spirv) {
            return Some(Entity::BuiltIn(built_in));
        }
        let kind = match (resource(text), node_kind(text), text) {
            (Some((kind @ (ResourceKind::RawBuffer | ResourceKind::Sampler { .. }), access)), ..)
            | (Some((kind @ ResourceKind::AccelerationStructure, access)), ..) => {
                TypeKind::Resource(ResourceType::new(kind, access, Type::VOID))
            }
            (Some((kind, access)), ..) => {
                return Some(Entity::BuiltIn(BuiltIn::Generic(Generic::Resource(kind, access))));
            }
            (_, Some(kind), _) if text.starts_with("Empty") => {
                TypeKind::Object(Object::Node { kind, record: Type::VOID })
            }
            (_, Some(kind), _) => return Some(Entity::BuiltIn(BuiltIn::Generic(Generic::Node(kind)))),
            (.., "void") => TypeKind::Void,
            (.., "string") => TypeKind::Object(Object::String),
            (.., "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE") => self.kind(Type::U32),
            (.., "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG") => self.kind(Type::U32),
            (.., "RayDesc") => {
                let float3 = Type::vector(Scalar::F32, 3);
                let fields = [("Origin", float3), ("TMin", Type::F32), ("Direction", float3), ("TMax", Type::F32)];
                return Some(Entity::Type(self.built_in_struct(name, &fields).into()));
            }
            (.., "BuiltInTriangleIntersectionAttributes") => {
                let fields = [("barycentrics", Type::vector(Scalar::F32, 2))];
                return Some(Entity::Type(self.built_in_struct(name, &fields).into()));
            }
            _ => return intrinsic(text, false).or_else(|| constant(CONSTANTS, text)),
        };
        Some(Entity::Type(self.program.types.intern(kind).into()))
    }
}
