//! The table of intrinsic functions.

use super::pattern::*;
use super::{Intrinsic, row};
use crate::Operation::{self, *};
use crate::{Atomic as A, MemoryBarrier as B, RayValue as R, Reduction, Scalar, Stage, TessFactors as F};

const BOOLS: Parameter = BOOL.with(Extent::Any);
const INTS: Parameter = INT.with(Extent::Any);
const UINTS: Parameter = UINT.with(Extent::Any);
const FLOATS: Parameter = FLOAT.with(Extent::Any);
const DOUBLES: Parameter = any_shape(Scalar::F64);
const PACKED_I8: Parameter = whole(Element::Fixed(Scalar::PackedI8));
const PACKED_U8: Parameter = whole(Element::Fixed(Scalar::PackedU8));
const HALF2: Parameter = whole(Element::Half).x(2);
const FACTOR: Parameter = S.with(Extent::Product);
const STRUCT: Parameter = whole(Element::Struct);
const ANY_SAMPLER: Parameter = whole(Element::AnySampler);
const POINTER: Parameter = whole(Element::BufferPointer);
const PLACE: Parameter = S.reference();

const PIXEL: &[Stage] = &[Stage::Pixel, Stage::Library];
pub(super) const QUADS: &[Stage] =
    &[Stage::Pixel, Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node, Stage::Library];
const GROUPS: &[Stage] = &[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node, Stage::Library];
const HITS: &[Stage] = &[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit, Stage::Library];
const RAYS: &[Stage] = &[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit, Stage::Miss, Stage::Library];
const TRACERS: &[Stage] = &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Library];
const CALLERS: &[Stage] = &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Callable, Stage::Library];
const RAY_TRACING: &[Stage] = &[
    Stage::RayGeneration,
    Stage::Intersection,
    Stage::AnyHit,
    Stage::ClosestHit,
    Stage::Miss,
    Stage::Callable,
    Stage::Library,
];

const fn any_shape(scalar: Scalar) -> Parameter {
    shaped(Element::Fixed(scalar), Extent::Any)
}

const fn float(name: &str, operation: Operation, result: Parameter, parameters: &[Parameter]) -> Intrinsic {
    row(name, operation, result, parameters).of(Class::Float)
}

const fn numeric(name: &str, operation: Operation, result: Parameter, parameters: &[Parameter]) -> Intrinsic {
    row(name, operation, result, parameters).of(Class::Numeric)
}

const fn atomic(name: &str, atomic: A) -> Intrinsic {
    row(name, Atomic(atomic), VOID, &[PLACE, S, S.out().optional()]).of(Class::OnlyAtomic)
}

const fn ray(name: &str, value: R, result: Parameter, stages: &[Stage]) -> Intrinsic {
    row(name, Ray(value), result, &[]).only(stages).since(3)
}

const fn multi_prefix(name: &str, reduction: Reduction, class: Class) -> Intrinsic {
    row(name, WaveMultiPrefix(reduction), T, &[T, UINT.x(4)]).of(class).since(5)
}

const fn tess_factors(name: &str, factors: F, edges: u8, scale: Parameter, inside: Parameter) -> Intrinsic {
    let edges = FLOAT.x(edges);
    row(name, ProcessTessFactors(factors), VOID, &[edges, scale, edges.out(), inside.out(), inside.out()])
}

#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Intrinsic] = &[
    // Arithmetic.
    numeric("abs", Abs, T, &[T]),
    numeric("min", Min, T, &[T, T]),
    numeric("max", Max, T, &[T, T]),
    numeric("clamp", Clamp, T, &[T, T, T]),
    numeric("mad", Mad, T, &[T, T, T]),
    numeric("sign", Sign, INTS, &[T]),
    row("saturate", Saturate, T, &[T]).of(Class::FloatOrDouble),
    row("rcp", Rcp, T, &[T]).of(Class::FloatOrDouble),
    row("fma", Fma, T, &[T, T, T]).of(Class::OnlyDouble),
    float("lerp", Lerp, T, &[T, T, T]),
    float("step", Step, T, &[T, T]),
    float("smoothstep", SmoothStep, T, &[T, T, T]),
    float("floor", Floor, T, &[T]),
    float("ceil", Ceil, T, &[T]),
    float("round", Round, T, &[T]),
    float("trunc", Trunc, T, &[T]),
    float("frac", Frac, T, &[T]),
    float("fmod", Fmod, T, &[T, T]),
    float("modf", Modf, T, &[T, T.out()]),
    row("frexp", Frexp, FLOATS, &[FLOATS, FLOATS.out()]),
    float("ldexp", Ldexp, T, &[T, T]),
    float("sqrt", Sqrt, T, &[T]),
    float("rsqrt", Rsqrt, T, &[T]),
    float("pow", Pow, T, &[T, T]),
    float("exp", Exp, T, &[T]),
    float("exp2", Exp2, T, &[T]),
    float("log", Log, T, &[T]),
    float("log2", Log2, T, &[T]),
    float("log10", Log10, T, &[T]),
    float("sin", Sin, T, &[T]),
    float("cos", Cos, T, &[T]),
    float("tan", Tan, T, &[T]),
    float("sincos", SinCos, VOID, &[T, T.out(), T.out()]),
    float("asin", Asin, T, &[T]),
    float("acos", Acos, T, &[T]),
    float("atan", Atan, T, &[T]),
    float("atan2", Atan2, T, &[T, T]),
    float("sinh", Sinh, T, &[T]),
    float("cosh", Cosh, T, &[T]),
    float("tanh", Tanh, T, &[T]),
    float("degrees", Degrees, T, &[T]),
    float("radians", Radians, T, &[T]),
    float("isnan", IsNan, BOOLS, &[T]),
    float("isinf", IsInf, BOOLS, &[T]),
    float("isfinite", IsFinite, BOOLS, &[T]),
    float("isnormal", IsNormal, BOOLS, &[T]),

    // Vectors and matrices.
    numeric("mul", MatrixMultiply, FACTOR, &[FACTOR, FACTOR]),
    numeric("dot", Dot, S, &[V, V]),
    float("cross", Cross, S.x(3), &[S.x(3), S.x(3)]),
    float("length", Length, S, &[V]),
    float("distance", Distance, S, &[V, V]),
    float("normalize", Normalize, V, &[V]),
    float("reflect", Reflect, V, &[V, V]),
    float("refract", Refract, V, &[V, V, S]),
    float("faceforward", FaceForward, V, &[V, V, V]),
    float("lit", Lit, S.x(4), &[S, S, S]),
    numeric("dst", Dst, S.x(4), &[S.x(4), S.x(4)]),
    float("determinant", Determinant, S, &[S.with(Extent::SquareMatrix)]),
    row("transpose", Transpose, S.with(Extent::Transposed), &[S.with(Extent::AnyMatrix)]),

    // Logic.
    row("all", All, BOOL, &[T]),
    row("any", Any, BOOL, &[T]),
    row("and", And, BOOLS, &[BOOLS, BOOLS]),
    row("or", Or, BOOLS, &[BOOLS, BOOLS]),
    row("select", Select, T, &[BOOLS, T, T]),
    row("select", Select, ANY_SAMPLER, &[BOOL, ANY_SAMPLER, ANY_SAMPLER]),

    // Bits.
    row("asfloat", Bitcast, FLOATS, &[T]).of(Class::Only32Bits),
    row("asint", Bitcast, INTS, &[T]).of(Class::Only32Bits),
    row("asuint", Bitcast, UINTS, &[T]).of(Class::Only32Bits),
    row("asuint", SplitDouble, VOID, &[DOUBLES, UINTS.out(), UINTS.out()]),
    row("asdouble", MakeDouble, DOUBLES, &[UINTS, UINTS]),
    row("asfloat16", Bitcast, any_shape(Scalar::F16), &[T]).of(Class::Only16Bits),
    row("asint16", Bitcast, any_shape(Scalar::I16), &[T]).of(Class::Only16Bits),
    row("asuint16", Bitcast, any_shape(Scalar::U16), &[T]).of(Class::Only16Bits),
    row("f16tof32", F16ToF32, FLOATS, &[UINTS]),
    row("f32tof16", F32ToF16, UINTS, &[FLOATS]),
    row("countbits", CountBits, UINTS, &[T]).of(Class::Integer),
    row("firstbithigh", FirstBitHigh, UINTS, &[T]).of(Class::Integer),
    row("firstbitlow", FirstBitLow, UINTS, &[T]).of(Class::Integer),
    row("reversebits", ReverseBits, T, &[T]).of(Class::Integer),
    row("D3DCOLORtoUBYTE4", ColorToBytes, INT.x(4), &[FLOAT.x(4)]),
    row("msad4", Msad4, UINT.x(4), &[UINT, UINT.x(2), UINT.x(4)]),
    row("AddUint64", AddUint64, UINT.with(Extent::AnyVector), &[UINT.with(Extent::AnyVector); 2]),
    row("dot2add", Dot2Add, FLOAT, &[HALF2, HALF2, FLOAT]).since(4),
    row("dot4add_i8packed", Dot4AddI8, INT, &[UINT, UINT, INT]).since(4),
    row("dot4add_u8packed", Dot4AddU8, UINT, &[UINT, UINT, UINT]).since(4),
    row("pack_s8", Pack, PACKED_I8, &[S.x(4)]).of(Class::Integer16Or32).since(6),
    row("pack_u8", Pack, PACKED_U8, &[S.x(4)]).of(Class::Integer16Or32).since(6),
    row("pack_clamp_s8", PackClampSigned, PACKED_I8, &[S.x(4)]).of(Class::OnlySigned16Or32).since(6),
    row("pack_clamp_u8", PackClampUnsigned, PACKED_U8, &[S.x(4)]).of(Class::OnlySigned16Or32).since(6),
    row("unpack_s8s32", Unpack, INT.x(4), &[PACKED_I8]).since(6),
    row("unpack_u8u32", Unpack, UINT.x(4), &[PACKED_U8]).since(6),
    row("unpack_s8s16", Unpack, any_shape(Scalar::I16).x(4), &[PACKED_I8]).since(6),
    row("unpack_u8u16", Unpack, any_shape(Scalar::U16).x(4), &[PACKED_U8]).since(6),

    // Pixels.
    row("clip", Clip, VOID, &[FLOATS]).only(PIXEL),
    float("ddx", Ddx, T, &[T]).only(QUADS),
    float("ddy", Ddy, T, &[T]).only(QUADS),
    float("ddx_coarse", DdxCoarse, T, &[T]).only(QUADS),
    float("ddy_coarse", DdyCoarse, T, &[T]).only(QUADS),
    float("ddx_fine", DdxFine, T, &[T]).only(QUADS),
    float("ddy_fine", DdyFine, T, &[T]).only(QUADS),
    float("fwidth", Fwidth, T, &[T]).only(QUADS),
    numeric("EvaluateAttributeAtSample", EvaluateAtSample, T, &[T, UINT]).only(PIXEL),
    numeric("EvaluateAttributeCentroid", EvaluateCentroid, T, &[T]).only(PIXEL),
    numeric("EvaluateAttributeSnapped", EvaluateSnapped, T, &[T, INT.x(2)]).only(PIXEL),
    numeric("GetAttributeAtVertex", AttributeAtVertex, T, &[T, UINT]).only(PIXEL).since(1),
    row("GetRenderTargetSampleCount", RenderTargetSampleCount, UINT, &[]).only(PIXEL),
    row("GetRenderTargetSamplePosition", RenderTargetSamplePosition, FLOAT.x(2), &[INT]).only(PIXEL),
    row("IsHelperLane", IsHelperLane, BOOL, &[]),

    // Memory.
    row("NonUniformResourceIndex", NonUniform, T, &[T]),
    row("CheckAccessFullyMapped", CheckAccessFullyMapped, BOOL, &[UINT]),
    row("GroupMemoryBarrier", MemoryBarrier(B::Group), VOID, &[]).only(GROUPS),
    row("GroupMemoryBarrierWithGroupSync", MemoryBarrier(B::GroupWithSync), VOID, &[]).only(GROUPS),
    row("DeviceMemoryBarrier", MemoryBarrier(B::Device), VOID, &[]),
    row("DeviceMemoryBarrierWithGroupSync", MemoryBarrier(B::DeviceWithSync), VOID, &[]).only(GROUPS),
    row("AllMemoryBarrier", MemoryBarrier(B::All), VOID, &[]),
    row("AllMemoryBarrierWithGroupSync", MemoryBarrier(B::AllWithSync), VOID, &[]).only(GROUPS),
    row("Barrier", Barrier, VOID, &[UINT, UINT]),
    row("Barrier", Barrier, VOID, &[whole(Element::Memory), UINT]),
    atomic("InterlockedAdd", A::Add),
    atomic("InterlockedAnd", A::And),
    atomic("InterlockedOr", A::Or),
    atomic("InterlockedXor", A::Xor),
    atomic("InterlockedMin", A::Min),
    atomic("InterlockedMax", A::Max),
    row("InterlockedExchange", Atomic(A::Exchange), VOID, &[PLACE, S, S.out()]).of(Class::OnlyAtomicOrFloat),
    row("InterlockedCompareStore", Atomic(A::CompareExchange), VOID, &[PLACE, S, S]).of(Class::OnlyAtomic),
    row("InterlockedCompareExchange", Atomic(A::CompareExchange), VOID, &[PLACE, S, S, S.out()]).of(Class::OnlyAtomic),
    row("InterlockedCompareStoreFloatBitwise", Atomic(A::CompareExchange), VOID, &[PLACE, S, S]).of(Class::OnlyFloat32),
    row("InterlockedCompareExchangeFloatBitwise", Atomic(A::CompareExchange), VOID, &[PLACE, S, S, S.out()])
        .of(Class::OnlyFloat32),

    // Waves and quads.
    row("WaveIsFirstLane", WaveIsFirstLane, BOOL, &[]),
    row("WaveGetLaneIndex", WaveLaneIndex, UINT, &[]),
    row("WaveGetLaneCount", WaveLaneCount, UINT, &[]),
    row("WaveActiveAnyTrue", WaveAny, BOOL, &[BOOL]),
    row("WaveActiveAllTrue", WaveAll, BOOL, &[BOOL]),
    row("WaveActiveAllEqual", WaveAllEqual, BOOLS, &[T]),
    row("WaveActiveBallot", WaveBallot, UINT.x(4), &[BOOL]),
    row("WaveReadLaneAt", WaveReadLaneAt, T, &[T, UINT]),
    row("WaveReadLaneFirst", WaveReadLaneFirst, T, &[T]),
    row("WaveActiveCountBits", WaveCountBits, UINT, &[BOOL]),
    numeric("WaveActiveSum", WaveActive(Reduction::Sum), T, &[T]),
    numeric("WaveActiveProduct", WaveActive(Reduction::Product), T, &[T]),
    numeric("WaveActiveMin", WaveActive(Reduction::Min), T, &[T]),
    numeric("WaveActiveMax", WaveActive(Reduction::Max), T, &[T]),
    row("WaveActiveBitAnd", WaveActive(Reduction::And), T, &[T]).of(Class::OnlyUnsigned),
    row("WaveActiveBitOr", WaveActive(Reduction::Or), T, &[T]).of(Class::OnlyUnsigned),
    row("WaveActiveBitXor", WaveActive(Reduction::Xor), T, &[T]).of(Class::OnlyUnsigned),
    row("WavePrefixCountBits", WavePrefixCountBits, UINT, &[BOOL]),
    numeric("WavePrefixSum", WavePrefix(Reduction::Sum), T, &[T]),
    numeric("WavePrefixProduct", WavePrefix(Reduction::Product), T, &[T]),
    numeric("WaveMatch", WaveMatch, UINT.x(4), &[T]).since(5),
    multi_prefix("WaveMultiPrefixSum", Reduction::Sum, Class::Numeric),
    multi_prefix("WaveMultiPrefixProduct", Reduction::Product, Class::Numeric),
    multi_prefix("WaveMultiPrefixBitAnd", Reduction::And, Class::Integer),
    multi_prefix("WaveMultiPrefixBitOr", Reduction::Or, Class::Integer),
    multi_prefix("WaveMultiPrefixBitXor", Reduction::Xor, Class::Integer),
    row("WaveMultiPrefixCountBits", WaveMultiPrefixCountBits, UINT, &[BOOL, UINT.x(4)]).since(5),
    numeric("QuadReadLaneAt", QuadReadLaneAt, T, &[T, UINT]).only(QUADS),
    numeric("QuadReadAcrossX", QuadReadAcrossX, T, &[T]).only(QUADS),
    numeric("QuadReadAcrossY", QuadReadAcrossY, T, &[T]).only(QUADS),
    numeric("QuadReadAcrossDiagonal", QuadReadAcrossDiagonal, T, &[T]).only(QUADS),
    row("QuadAny", QuadAny, BOOL, &[BOOL]).only(QUADS),
    row("QuadAll", QuadAll, BOOL, &[BOOL]).only(QUADS),

    // Tessellation, meshes and work graphs.
    row("ProcessIsolineTessFactors", ProcessTessFactors(F::Isoline), VOID, &[FLOAT, FLOAT, FLOAT.out(), FLOAT.out()]),
    tess_factors("ProcessTriTessFactorsAvg", F::TriangleAverage, 3, FLOAT, FLOAT),
    tess_factors("ProcessTriTessFactorsMin", F::TriangleMin, 3, FLOAT, FLOAT),
    tess_factors("ProcessTriTessFactorsMax", F::TriangleMax, 3, FLOAT, FLOAT),
    tess_factors("ProcessQuadTessFactorsAvg", F::QuadAverage, 4, FLOAT, FLOAT.x(2)),
    tess_factors("ProcessQuadTessFactorsMin", F::QuadMin, 4, FLOAT, FLOAT.x(2)),
    tess_factors("ProcessQuadTessFactorsMax", F::QuadMax, 4, FLOAT, FLOAT.x(2)),
    tess_factors("Process2DQuadTessFactorsAvg", F::Quad2DAverage, 4, FLOAT.x(2), FLOAT.x(2)),
    tess_factors("Process2DQuadTessFactorsMin", F::Quad2DMin, 4, FLOAT.x(2), FLOAT.x(2)),
    tess_factors("Process2DQuadTessFactorsMax", F::Quad2DMax, 4, FLOAT.x(2), FLOAT.x(2)),
    row("SetMeshOutputCounts", SetMeshOutputCounts, VOID, &[UINT, UINT]).only(&[Stage::Mesh]).since(5),
    row("DispatchMesh", DispatchMesh, VOID, &[UINT, UINT, UINT, STRUCT]).only(&[Stage::Amplification]).since(5),
    row("GetRemainingRecursionLevels", RemainingRecursionLevels, UINT, &[]).only(&[Stage::Node, Stage::Library]).since(8),

    // Ray tracing.
    row("TraceRay", TraceRay, VOID, &[SCENE, UINT, UINT, UINT, UINT, UINT, RAY, STRUCT.reference()])
        .only(TRACERS).since(3),
    row("CallShader", CallShader, VOID, &[UINT, STRUCT.reference()]).only(CALLERS).since(3),
    row("ReportHit", ReportHit, BOOL, &[FLOAT, UINT, STRUCT]).only(&[Stage::Intersection, Stage::Library]).since(3),
    row("IgnoreHit", IgnoreHit, VOID, &[]).only(&[Stage::AnyHit, Stage::Library]).since(3),
    row("AcceptHitAndEndSearch", AcceptHitAndEndSearch, VOID, &[]).only(&[Stage::AnyHit, Stage::Library]).since(3),
    row("RayTCurrent", RayTCurrent, FLOAT, &[]).only(RAYS).since(3),
    ray("DispatchRaysIndex", R::DispatchRaysIndex, UINT.x(3), RAY_TRACING),
    ray("DispatchRaysDimensions", R::DispatchRaysDimensions, UINT.x(3), RAY_TRACING),
    ray("WorldRayOrigin", R::WorldRayOrigin, FLOAT.x(3), RAYS),
    ray("WorldRayDirection", R::WorldRayDirection, FLOAT.x(3), RAYS),
    ray("RayTMin", R::RayTMin, FLOAT, RAYS),
    ray("RayFlags", R::RayFlags, UINT, RAYS),
    ray("ObjectRayOrigin", R::ObjectRayOrigin, FLOAT.x(3), HITS),
    ray("ObjectRayDirection", R::ObjectRayDirection, FLOAT.x(3), HITS),
    ray("PrimitiveIndex", R::PrimitiveIndex, UINT, HITS),
    ray("InstanceID", R::InstanceId, UINT, HITS),
    ray("InstanceIndex", R::InstanceIndex, UINT, HITS),
    ray("GeometryIndex", R::GeometryIndex, UINT, HITS).since(5),
    ray("HitKind", R::HitKind, UINT, HITS),
    ray("ObjectToWorld", R::ObjectToWorld, FLOAT3X4, HITS),
    ray("ObjectToWorld3x4", R::ObjectToWorld, FLOAT3X4, HITS),
    ray("ObjectToWorld4x3", R::ObjectToWorld, FLOAT4X3, HITS),
    ray("WorldToObject", R::WorldToObject, FLOAT3X4, HITS),
    ray("WorldToObject3x4", R::WorldToObject, FLOAT3X4, HITS),
    ray("WorldToObject4x3", R::WorldToObject, FLOAT4X3, HITS),

    // Debugging and Vulkan.
    row("printf", Printf, VOID, &[whole(Element::String)]).variadic(),
    row("abort", Abort, VOID, &[]),
    row("DebugBreak", DebugBreak, VOID, &[]),
    row("ReadClock", ReadClock, UINT64, &[UINT]).vulkan(),
    row("RawBufferLoad", AddressLoad, EXPLICIT, &[UINT64, UINT.optional()]).vulkan(),
    row("RawBufferStore", AddressStore, VOID, &[UINT64, EXPLICIT, UINT.optional()]).vulkan(),
    row("ext_execution_mode", ExecutionMode, VOID, &[UINT]).variadic().vulkan(),
    row("ext_execution_mode_id", ExecutionModeId, VOID, &[UINT]).variadic().vulkan(),
    row("static_pointer_cast", PointerCast, POINTER, &[POINTER]).vulkan(),
    row("reinterpret_pointer_cast", PointerCast, POINTER, &[POINTER]).vulkan(),
];
