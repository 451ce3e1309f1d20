//! The table of built-in methods, and which types have which.

use super::functions::QUADS;
use super::pattern::*;
use super::{Intrinsic, row};
use crate::Operation::{self, *};
use crate::{Access, Dimension, NodeKind, Object, ResourceKind, ResourceType, TextureShape, TypeKind};
use crate::{Atomic as A, Channel, QueryValue as Q, Stage, TextureOperand as Slot};

bitflags::bitflags! {
    /// Groups of types that have the same methods.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Receivers: u32 {
        const SAMPLED = 1 << 0;
        const COMPARED = 1 << 1;
        const GATHERED = 1 << 2;
        const GATHERED_FLAT = 1 << 3;
        const LEVEL_LOADED = 1 << 4;
        const MULTISAMPLED = 1 << 5;
        const WRITABLE_MULTISAMPLED = 1 << 6;
        /// A typed buffer, or a writable texture with one sample.
        const TEXELS = 1 << 7;
        const FEEDBACK = 1 << 8;
        const SUBPASS = 1 << 9;
        const MULTISAMPLED_SUBPASS = 1 << 10;
        const RAW = 1 << 11;
        const WRITABLE_RAW = 1 << 12;
        /// Any structured buffer.
        const STRIDED = 1 << 13;
        const STRUCTURED = 1 << 14;
        const COUNTED = 1 << 15;
        const APPENDED = 1 << 16;
        const CONSUMED = 1 << 17;
        const STREAM = 1 << 18;
        const QUERY = 1 << 19;
        const COUNTED_INPUT = 1 << 20;
        const SHARED_INPUT = 1 << 21;
        const NODE_OUTPUT = 1 << 22;
        const EMPTY_NODE_OUTPUT = 1 << 23;
        const OUTPUT_RECORDS = 1 << 24;
    }
}

use Receivers as On;

impl Receivers {
    /// The groups that a type is in.
    pub fn of(kind: TypeKind) -> Receivers {
        match kind {
            TypeKind::Resource(resource) => Self::of_resource(resource),
            TypeKind::Object(Object::Stream { .. }) => On::STREAM,
            TypeKind::Object(Object::RayQuery { .. }) => On::QUERY,
            TypeKind::Object(Object::Node { kind, .. }) => match kind {
                NodeKind::GroupNodeInputRecords | NodeKind::RWGroupNodeInputRecords | NodeKind::EmptyNodeInput => {
                    On::COUNTED_INPUT
                }
                NodeKind::RWDispatchNodeInputRecord => On::SHARED_INPUT,
                NodeKind::NodeOutput => On::NODE_OUTPUT,
                NodeKind::EmptyNodeOutput => On::EMPTY_NODE_OUTPUT,
                NodeKind::GroupNodeOutputRecords | NodeKind::ThreadNodeOutputRecords => On::OUTPUT_RECORDS,
                _ => On::empty(),
            },
            _ => On::empty(),
        }
    }

    fn of_resource(resource: ResourceType) -> Receivers {
        match (resource.kind, resource.access) {
            (ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape), Access::Read) => {
                Self::of_texture(shape)
            }
            (ResourceKind::Texture(TextureShape { multisampled: true, .. }), _) => On::WRITABLE_MULTISAMPLED,
            (ResourceKind::Texture(_) | ResourceKind::TypedBuffer, _) => On::TEXELS,
            (ResourceKind::Feedback { .. }, _) => On::FEEDBACK,
            (ResourceKind::SubpassInput { multisampled: false }, _) => On::SUBPASS,
            (ResourceKind::SubpassInput { multisampled: true }, _) => On::MULTISAMPLED_SUBPASS,
            (ResourceKind::RawBuffer, Access::Read) => On::RAW,
            (ResourceKind::RawBuffer, _) => On::RAW | On::WRITABLE_RAW,
            (ResourceKind::StructuredBuffer, Access::Read) => On::STRIDED | On::STRUCTURED,
            (ResourceKind::StructuredBuffer, Access::Append) => On::STRIDED | On::APPENDED,
            (ResourceKind::StructuredBuffer, Access::Consume) => On::STRIDED | On::CONSUMED,
            (ResourceKind::StructuredBuffer, _) => On::STRIDED | On::STRUCTURED | On::COUNTED,
            _ => On::empty(),
        }
    }

    fn of_texture(shape: TextureShape) -> Receivers {
        match shape.dimension {
            _ if shape.multisampled => On::MULTISAMPLED,
            Dimension::D1 => On::SAMPLED | On::COMPARED | On::LEVEL_LOADED,
            Dimension::D2 => On::SAMPLED | On::COMPARED | On::LEVEL_LOADED | On::GATHERED | On::GATHERED_FLAT,
            Dimension::D3 => On::SAMPLED | On::LEVEL_LOADED,
            Dimension::Cube => On::SAMPLED | On::COMPARED | On::GATHERED,
        }
    }
}

// A cube has no offsets and a `vk::SampledTexture*` has no sampler: the checker leaves those parameters out.
const CONTENTS: Parameter = whole(Element::Contents);
const TEXELS: Parameter = whole(Element::ContentsScalar).x(4);
const SAMPLER: Parameter = whole(Element::Sampler).at(Slot::Sampler);
const COMPARER: Parameter = whole(Element::ComparisonSampler).at(Slot::Sampler);
const ANY_SAMPLER: Parameter = whole(Element::AnySampler).at(Slot::Sampler);
const PAIRED: Parameter = whole(Element::PairedTexture).at(Slot::Texture);
const UV: Parameter = FLOAT.with(Extent::Coordinate).at(Slot::Coordinate);
const XY: Parameter = INT.with(Extent::Coordinate).at(Slot::Coordinate);
const AXES: Parameter = FLOAT.with(Extent::Axes);
const COMPARE: Parameter = FLOAT.at(Slot::Compare);
const LEVEL: Parameter = FLOAT.at(Slot::Level);
const SAMPLE_INDEX: Parameter = INT.at(Slot::Level);
const DDX: Parameter = AXES.at(Slot::GradientX);
const DDY: Parameter = AXES.at(Slot::GradientY);
const OFFSET: Parameter = INT.with(Extent::Axes).at(Slot::Offset).optional();
const CLAMP: Parameter = FLOAT.at(Slot::Clamp).optional();
const STATUS: Parameter = UINT.out().at(Slot::Status).optional();
const OFFSETS: [Parameter; 4] =
    [INT.x(2).at(Slot::Offset), INT.x(2).at(Slot::Offset2), INT.x(2).at(Slot::Offset3), INT.x(2).at(Slot::Offset4)];
const SIZE: Parameter = UINT.out();
const EXTENTS: Parameter = SIZE.with(Extent::EachExtent);
const ANY_MULTISAMPLED: Receivers = On::MULTISAMPLED.union(On::WRITABLE_MULTISAMPLED);

const fn gather(name: &str, channel: Channel) -> Intrinsic {
    row(name, Gather(channel), TEXELS, &[SAMPLER, UV, OFFSET, STATUS]).on(On::GATHERED)
}

const fn gather_apart(name: &str, channel: Channel) -> Intrinsic {
    let [a, b, c, d] = OFFSETS;
    row(name, Gather(channel), TEXELS, &[SAMPLER, UV, a, b, c, d, STATUS]).on(On::GATHERED_FLAT)
}

const fn compare(name: &str, channel: Channel) -> Intrinsic {
    row(name, GatherCmp(channel), TEXELS, &[COMPARER, UV, COMPARE, OFFSET, STATUS]).on(On::GATHERED)
}

const fn compare_apart(name: &str, channel: Channel) -> Intrinsic {
    let [a, b, c, d] = OFFSETS;
    row(name, GatherCmp(channel), TEXELS, &[COMPARER, UV, COMPARE, a, b, c, d, STATUS]).on(On::GATHERED_FLAT)
}

const fn feedback(name: &str, operation: Operation, parameters: &[Parameter]) -> Intrinsic {
    row(name, operation, VOID, parameters).on(On::FEEDBACK).since(5)
}

const fn atomic(name: &str, atomic: A, value: Parameter) -> Intrinsic {
    row(name, Atomic(atomic), VOID, &[UINT, value, value.out().optional()]).on(On::WRITABLE_RAW)
}

const fn exchange(name: &str, value: Parameter) -> Intrinsic {
    row(name, Atomic(A::Exchange), VOID, &[UINT, value, value.out()]).on(On::WRITABLE_RAW)
}

const fn compare_store(name: &str, value: Parameter) -> Intrinsic {
    row(name, Atomic(A::CompareExchange), VOID, &[UINT, value, value]).on(On::WRITABLE_RAW)
}

const fn compare_exchange(name: &str, value: Parameter) -> Intrinsic {
    row(name, Atomic(A::CompareExchange), VOID, &[UINT, value, value, value.out()]).on(On::WRITABLE_RAW)
}

const fn query(name: &str, operation: Operation, result: Parameter) -> Intrinsic {
    row(name, operation, result, &[]).on(On::QUERY).since(5)
}

const fn node(name: &str, operation: Operation, result: Parameter, parameters: &[Parameter], on: On) -> Intrinsic {
    row(name, operation, result, parameters).on(on).only(&[Stage::Node, Stage::Library]).since(8)
}

#[rustfmt::skip]
pub(super) static METHODS: &[Intrinsic] = &[
    row("Load", TextureLoad, CONTENTS, &[XY.with(Extent::CoordinateAndLevel), OFFSET, STATUS]).on(On::LEVEL_LOADED),
    row("Load", TextureLoad, CONTENTS, &[XY, SAMPLE_INDEX, OFFSET, STATUS]).on(On::MULTISAMPLED),
    row("Load", TextureLoad, CONTENTS, &[XY, SAMPLE_INDEX, STATUS]).on(On::WRITABLE_MULTISAMPLED),
    row("Load", TextureLoad, CONTENTS, &[XY, STATUS]).on(On::TEXELS),
    row("Load", BufferLoad, CONTENTS, &[INT, SIZE.optional()]).on(On::STRUCTURED),
    row("Load", BufferLoad, EXPLICIT, &[UINT, SIZE.optional()]).on(On::RAW),
    row("GetDimensions", GetDimensions, VOID, &[EXTENTS]).on(On::SAMPLED.union(On::TEXELS).union(On::RAW)),
    row("GetDimensions", GetDimensions, VOID, &[UINT, EXTENTS, SIZE]).on(On::SAMPLED),
    row("GetDimensions", GetDimensions, VOID, &[EXTENTS, SIZE]).on(ANY_MULTISAMPLED.union(On::STRIDED)),

    // Textures.
    row("Sample", Sample, CONTENTS, &[SAMPLER, UV, OFFSET, CLAMP, STATUS]).on(On::SAMPLED).only(QUADS),
    row("SampleLevel", SampleLevel, CONTENTS, &[SAMPLER, UV, LEVEL, OFFSET, STATUS]).on(On::SAMPLED),
    row("SampleBias", SampleBias, CONTENTS, &[SAMPLER, UV, LEVEL, OFFSET, CLAMP, STATUS]).on(On::SAMPLED).only(QUADS),
    row("SampleGrad", SampleGrad, CONTENTS, &[SAMPLER, UV, DDX, DDY, OFFSET, CLAMP, STATUS]).on(On::SAMPLED),
    row("SampleCmp", SampleCmp, FLOAT, &[COMPARER, UV, COMPARE, OFFSET, CLAMP, STATUS]).on(On::COMPARED).only(QUADS),
    row("SampleCmpLevelZero", SampleCmpLevelZero, FLOAT, &[COMPARER, UV, COMPARE, OFFSET, STATUS]).on(On::COMPARED),
    row("SampleCmpLevel", SampleCmpLevel, FLOAT, &[COMPARER, UV, COMPARE, LEVEL, OFFSET, STATUS])
        .on(On::COMPARED).since(7),
    row("SampleCmpBias", SampleCmpBias, FLOAT, &[COMPARER, UV, COMPARE, LEVEL, OFFSET, CLAMP, STATUS])
        .on(On::COMPARED).only(QUADS).since(8),
    row("SampleCmpGrad", SampleCmpGrad, FLOAT, &[COMPARER, UV, COMPARE, DDX, DDY, OFFSET, CLAMP, STATUS])
        .on(On::COMPARED).since(8),
    row("CalculateLevelOfDetail", CalculateLod, FLOAT, &[ANY_SAMPLER, AXES.at(Slot::Coordinate)])
        .on(On::SAMPLED).only(QUADS),
    row("CalculateLevelOfDetailUnclamped", CalculateLodUnclamped, FLOAT, &[ANY_SAMPLER, AXES.at(Slot::Coordinate)])
        .on(On::SAMPLED).only(QUADS),
    gather("Gather", Channel::Red),
    gather("GatherRed", Channel::Red),
    gather_apart("GatherRed", Channel::Red),
    gather("GatherGreen", Channel::Green),
    gather_apart("GatherGreen", Channel::Green),
    gather("GatherBlue", Channel::Blue),
    gather_apart("GatherBlue", Channel::Blue),
    gather("GatherAlpha", Channel::Alpha),
    gather_apart("GatherAlpha", Channel::Alpha),
    compare("GatherCmp", Channel::Red),
    compare("GatherCmpRed", Channel::Red),
    compare_apart("GatherCmpRed", Channel::Red),
    compare("GatherCmpGreen", Channel::Green),
    compare_apart("GatherCmpGreen", Channel::Green),
    compare("GatherCmpBlue", Channel::Blue),
    compare_apart("GatherCmpBlue", Channel::Blue),
    compare("GatherCmpAlpha", Channel::Alpha),
    compare_apart("GatherCmpAlpha", Channel::Alpha),
    row("GatherRaw", GatherRaw, TEXELS, &[SAMPLER, UV, OFFSET, STATUS]).on(On::GATHERED_FLAT).since(7),
    row("GetSamplePosition", SamplePosition, FLOAT.x(2), &[INT]).on(ANY_MULTISAMPLED),
    row("SubpassLoad", SubpassLoad, CONTENTS, &[]).on(On::SUBPASS).only(&[Stage::Pixel]),
    row("SubpassLoad", SubpassLoad, CONTENTS, &[INT]).on(On::MULTISAMPLED_SUBPASS).only(&[Stage::Pixel]),
    feedback("WriteSamplerFeedback", WriteFeedback, &[PAIRED, SAMPLER, UV, CLAMP]).only(QUADS),
    feedback("WriteSamplerFeedbackBias", WriteFeedbackBias, &[PAIRED, SAMPLER, UV, LEVEL, CLAMP]).only(QUADS),
    feedback("WriteSamplerFeedbackGrad", WriteFeedbackGrad, &[PAIRED, SAMPLER, UV, DDX, DDY, CLAMP]),
    feedback("WriteSamplerFeedbackLevel", WriteFeedbackLevel, &[PAIRED, SAMPLER, UV, LEVEL]),

    // Raw buffers.
    row("Load2", BufferLoad, UINT.x(2), &[UINT, SIZE.optional()]).on(On::RAW),
    row("Load3", BufferLoad, UINT.x(3), &[UINT, SIZE.optional()]).on(On::RAW),
    row("Load4", BufferLoad, UINT.x(4), &[UINT, SIZE.optional()]).on(On::RAW),
    row("Store", BufferStore, VOID, &[UINT, EXPLICIT]).on(On::WRITABLE_RAW),
    row("Store2", BufferStore, VOID, &[UINT, UINT.x(2)]).on(On::WRITABLE_RAW),
    row("Store3", BufferStore, VOID, &[UINT, UINT.x(3)]).on(On::WRITABLE_RAW),
    row("Store4", BufferStore, VOID, &[UINT, UINT.x(4)]).on(On::WRITABLE_RAW),
    atomic("InterlockedAdd", A::Add, UINT),
    atomic("InterlockedAnd", A::And, UINT),
    atomic("InterlockedOr", A::Or, UINT),
    atomic("InterlockedXor", A::Xor, UINT),
    atomic("InterlockedMin", A::Min, S).of(Class::Integer32),
    atomic("InterlockedMax", A::Max, S).of(Class::Integer32),
    atomic("InterlockedAdd64", A::Add, UINT64),
    atomic("InterlockedAnd64", A::And, UINT64),
    atomic("InterlockedOr64", A::Or, UINT64),
    atomic("InterlockedXor64", A::Xor, UINT64),
    atomic("InterlockedMin64", A::Min, S).of(Class::Integer64),
    atomic("InterlockedMax64", A::Max, S).of(Class::Integer64),
    exchange("InterlockedExchange", UINT),
    exchange("InterlockedExchange64", S).of(Class::Integer64),
    exchange("InterlockedExchangeFloat", FLOAT),
    compare_store("InterlockedCompareStore", UINT),
    compare_store("InterlockedCompareStore64", UINT64),
    compare_store("InterlockedCompareStoreFloatBitwise", FLOAT),
    compare_exchange("InterlockedCompareExchange", UINT),
    compare_exchange("InterlockedCompareExchange64", UINT64),
    compare_exchange("InterlockedCompareExchangeFloatBitwise", FLOAT),

    // Structured buffers and streams.
    row("IncrementCounter", IncrementCounter, UINT, &[]).on(On::COUNTED),
    row("DecrementCounter", DecrementCounter, UINT, &[]).on(On::COUNTED),
    row("Consume", Consume, CONTENTS, &[]).on(On::CONSUMED),
    row("Append", Append, VOID, &[CONTENTS]).on(On::APPENDED.union(On::STREAM)),
    row("RestartStrip", RestartStrip, VOID, &[]).on(On::STREAM),

    // Work graphs.
    node("Count", NodeInputCount, UINT, &[], On::COUNTED_INPUT),
    node("FinishedCrossGroupSharing", FinishedCrossGroupSharing, BOOL, &[], On::SHARED_INPUT),
    node("IsValid", NodeOutputIsValid, BOOL, &[], On::NODE_OUTPUT.union(On::EMPTY_NODE_OUTPUT)),
    node("GetGroupNodeOutputRecords", NodeOutputRecords, whole(Element::GroupRecords), &[UINT], On::NODE_OUTPUT),
    node("GetThreadNodeOutputRecords", NodeOutputRecords, whole(Element::ThreadRecords), &[UINT], On::NODE_OUTPUT),
    node("GroupIncrementOutputCount", GroupIncrementOutputCount, VOID, &[UINT], On::EMPTY_NODE_OUTPUT),
    node("ThreadIncrementOutputCount", ThreadIncrementOutputCount, VOID, &[UINT], On::EMPTY_NODE_OUTPUT),
    node("OutputComplete", NodeOutputComplete, VOID, &[], On::OUTPUT_RECORDS),

    // Ray queries.
    row("TraceRayInline", TraceRayInline, VOID, &[SCENE, UINT, UINT, RAY]).on(On::QUERY).since(5),
    row("CommitProceduralPrimitiveHit", CommitProceduralHit, VOID, &[FLOAT]).on(On::QUERY).since(5),
    query("CommitNonOpaqueTriangleHit", CommitTriangleHit, VOID),
    query("Proceed", Proceed, BOOL),
    query("Abort", AbortQuery, VOID),
    query("RayFlags", Query(Q::RayFlags), UINT),
    query("WorldRayOrigin", Query(Q::WorldRayOrigin), FLOAT.x(3)),
    query("WorldRayDirection", Query(Q::WorldRayDirection), FLOAT.x(3)),
    query("RayTMin", Query(Q::RayTMin), FLOAT),
    query("CandidateType", Candidate(Q::Status), UINT),
    query("CommittedStatus", Committed(Q::Status), UINT),
    query("CandidateTriangleRayT", Candidate(Q::RayT), FLOAT),
    query("CommittedRayT", Committed(Q::RayT), FLOAT),
    query("CandidateProceduralPrimitiveNonOpaque", Candidate(Q::ProceduralPrimitiveNonOpaque), BOOL),
    query("CandidateTriangleBarycentrics", Candidate(Q::TriangleBarycentrics), FLOAT.x(2)),
    query("CandidateTriangleFrontFace", Candidate(Q::TriangleFrontFace), BOOL),
    query("CandidateInstanceIndex", Candidate(Q::InstanceIndex), UINT),
    query("CandidateInstanceID", Candidate(Q::InstanceId), UINT),
    query("CandidateInstanceContributionToHitGroupIndex", Candidate(Q::InstanceContributionToHitGroupIndex), UINT),
    query("CandidateGeometryIndex", Candidate(Q::GeometryIndex), UINT),
    query("CandidatePrimitiveIndex", Candidate(Q::PrimitiveIndex), UINT),
    query("CandidateObjectRayOrigin", Candidate(Q::ObjectRayOrigin), FLOAT.x(3)),
    query("CandidateObjectRayDirection", Candidate(Q::ObjectRayDirection), FLOAT.x(3)),
    query("CandidateObjectToWorld3x4", Candidate(Q::ObjectToWorld), FLOAT3X4),
    query("CandidateObjectToWorld4x3", Candidate(Q::ObjectToWorld), FLOAT4X3),
    query("CandidateWorldToObject3x4", Candidate(Q::WorldToObject), FLOAT3X4),
    query("CandidateWorldToObject4x3", Candidate(Q::WorldToObject), FLOAT4X3),
    query("CommittedTriangleBarycentrics", Committed(Q::TriangleBarycentrics), FLOAT.x(2)),
    query("CommittedTriangleFrontFace", Committed(Q::TriangleFrontFace), BOOL),
    query("CommittedInstanceIndex", Committed(Q::InstanceIndex), UINT),
    query("CommittedInstanceID", Committed(Q::InstanceId), UINT),
    query("CommittedInstanceContributionToHitGroupIndex", Committed(Q::InstanceContributionToHitGroupIndex), UINT),
    query("CommittedGeometryIndex", Committed(Q::GeometryIndex), UINT),
    query("CommittedPrimitiveIndex", Committed(Q::PrimitiveIndex), UINT),
    query("CommittedObjectRayOrigin", Committed(Q::ObjectRayOrigin), FLOAT.x(3)),
    query("CommittedObjectRayDirection", Committed(Q::ObjectRayDirection), FLOAT.x(3)),
    query("CommittedObjectToWorld3x4", Committed(Q::ObjectToWorld), FLOAT3X4),
    query("CommittedObjectToWorld4x3", Committed(Q::ObjectToWorld), FLOAT4X3),
    query("CommittedWorldToObject3x4", Committed(Q::WorldToObject), FLOAT3X4),
    query("CommittedWorldToObject4x3", Committed(Q::WorldToObject), FLOAT4X3),
];
