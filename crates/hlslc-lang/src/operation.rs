//! What operators, intrinsics and built-in methods do: one vocabulary for the typed tree and the IR.

/// What an operation needs and does beside computing its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Effect {
    /// Depends on its operands alone.
    Pure,
    /// Pure, but too costly or unsafe to run on a path that did not ask for it. Reads of constant memory are here.
    Fetch,
    /// Reads what other operations write.
    Read,
    /// Reads neighbouring pixels: may be deleted or merged into a twin that dominates it, but never moved.
    Derivative,
    /// Depends on the active lanes: may be deleted, but never merged or moved.
    CrossLane,
    /// Never deleted, merged or moved, and no read is merged across it.
    Write,
}

macro_rules! operations {
    ($($effect:ident $elementwise:literal { $($(#[$doc:meta])* $name:ident $(($payload:ty))?,)* })*) => {
        /// Operands are in the order of the HLSL intrinsic, a method's object first, unless noted.
        ///
        /// All operands of an elementwise operation have the shape of its result, but for lane and sample indices,
        /// offsets and masks. Operations marked "source only" are taken apart by lowering and never reach the IR.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Operation {
            $($($(#[$doc])* $name $(($payload))?,)*)*
        }

        impl Operation {
            pub const fn effect(self) -> Effect {
                match self {
                    $($(Operation::$name { .. })|* => Effect::$effect,)*
                }
            }

            /// Whether each lane of the result comes from the same lane of the operands.
            pub const fn is_elementwise(self) -> bool {
                match self {
                    $($(Operation::$name { .. })|* => $elementwise,)*
                }
            }
        }
    };
}

operations! {
    Pure true {
        Negate,
        /// Logical on `bool`, bitwise on integers; so are `And`, `Or` and `Xor`.
        Not,
        Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor,
        /// The count has the type of the value. In the IR it is already wrapped to the value's width.
        ShiftLeft,
        ShiftRight,
        Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
        /// The condition has the result's shape or is a scalar.
        Select,
        /// Changes the element type and keeps the number.
        Convert,
        /// `asfloat` and its kin.
        Bitcast,
        Abs, Acos, Asin, Atan, Atan2, Ceil, Clamp, Cos, Cosh, CountBits, Degrees, Exp, Exp2, F16ToF32, F32ToF16,
        /// Counts from the lowest bit, as HLSL does.
        FirstBitHigh,
        FirstBitLow, Floor, Fma, Fmod, Frac, IsFinite, IsInf, IsNan, IsNormal, Ldexp, Lerp, Log, Log10, Log2, Mad, Max,
        Min, Pow, Radians, Rcp, ReverseBits, Round, Rsqrt, Saturate, Sign, Sin, Sinh, SmoothStep, Sqrt, Step, Tan, Tanh,
        Trunc,
        /// `asdouble`.
        MakeDouble,
        /// The low word of a `double`.
        DoubleLow,
        DoubleHigh,
        /// The two results of `frexp`, both of the operand's type.
        Mantissa,
        Exponent,
        /// `NonUniformResourceIndex`.
        NonUniform,
    }
    Pure false {
        All, Any, Cross, Determinant, Distance, Dot, Dst, FaceForward, Length, Lit, Normalize, Reflect, Refract,
        Transpose,
        /// `mul` of any shapes, with one element type and matching inner sizes. In the IR one operand is a matrix and
        /// neither is a scalar.
        MatrixMultiply,
        /// `D3DCOLORtoUBYTE4`.
        ColorToBytes,
        Msad4, AddUint64, Dot2Add, Dot4AddI8, Dot4AddU8,
        /// `pack_s8` and `pack_u8`.
        Pack,
        PackClampSigned, PackClampUnsigned,
        /// The result's type says whether the bytes are signed.
        Unpack,
        CheckAccessFullyMapped,
        WaveLaneCount,
        /// Source only, as are the next three: the value, then the `out` arguments.
        SinCos,
        Modf, Frexp,
        /// `asuint` of a `double`.
        SplitDouble,
        /// Source only: the nine `Process*TessFactors*`.
        ProcessTessFactors(TessFactors),
        /// The element stride of a structured buffer, which depends on the target's layout.
        BufferStride,
        /// `vk::BufferPointer`: its construction from an address, its casts, and its conversion to `uint64_t`.
        PointerCast,
    }
    Fetch false {
        /// Source only: the resource, the mip level if one is given, then the `out` arguments.
        GetDimensions,
        /// The texture and the mip level, which is absent for a texture without levels; gives `uint` extents.
        TextureSize,
        /// Has the operands of `TextureSize`, as does `TextureSamples`.
        TextureLevels,
        TextureSamples,
        /// In elements, or bytes for a raw buffer.
        BufferSize,
        /// Takes [`TextureOperand`]s, as do the next eight.
        SampleLevel,
        SampleGrad, SampleCmpLevel, SampleCmpLevelZero, SampleCmpGrad,
        Gather(Channel),
        GatherCmp(Channel),
        GatherRaw,
        /// Of a texture or typed buffer. If that is writable, the effect is `Read`.
        TextureLoad,
        /// The input and the sample index, if any.
        SubpassLoad,
        /// The status word of its operand: a sample, gather or texture load, or a load from a buffer.
        Status,
        SamplePosition, RenderTargetSampleCount, RenderTargetSamplePosition,
        /// What a ray tracing stage knows of its ray. Matrices come in the shape of the result type.
        Ray(RayValue),
        RemainingRecursionLevels,
        /// `Count()` of a node's input.
        NodeInputCount,
        NodeOutputIsValid,
        /// One output of a node output array.
        NodeOutputAt,
    }
    Fetch true {
        /// The first operand is, in the end, a load from an input; so also for the next three.
        EvaluateAtSample,
        EvaluateCentroid, EvaluateSnapped, AttributeAtVertex,
    }
    Read false {
        /// Source only: `Load*` of a raw or structured buffer: the buffer, the offset or index, an optional status.
        BufferLoad,
        /// Source only: `vk::RawBufferLoad`: the address and an optional alignment.
        AddressLoad,
        IsHelperLane,
        RayTCurrent,
        /// A getter of `RayQuery`: about the ray, the candidate hit or the committed hit.
        Query(QueryValue),
        Candidate(QueryValue),
        Committed(QueryValue),
    }
    Derivative true { DdxCoarse, DdyCoarse, DdxFine, DdyFine, Ddx, Ddy, Fwidth, }
    Derivative false {
        /// Takes [`TextureOperand`]s, as do the next five.
        Sample,
        SampleBias, SampleCmp, SampleCmpBias, CalculateLod, CalculateLodUnclamped,
    }
    CrossLane true {
        WaveAllEqual, WaveReadLaneAt, WaveReadLaneFirst,
        WaveActive(Reduction),
        WavePrefix(Reduction),
        WaveMultiPrefix(Reduction),
        QuadReadLaneAt, QuadReadAcrossX, QuadReadAcrossY, QuadReadAcrossDiagonal,
    }
    CrossLane false {
        WaveIsFirstLane, WaveLaneIndex, WaveAny, WaveAll, WaveBallot, WaveCountBits, WavePrefixCountBits,
        WaveMultiPrefixCountBits, WaveMatch, QuadAny, QuadAll,
    }
    Write false {
        /// Source only.
        Clip,
        Discard,
        /// Source only: `Store*` of a raw buffer: the buffer, the offset, the value.
        BufferStore,
        /// Source only: `vk::RawBufferStore`: the address, the value and an optional alignment.
        AddressStore,
        /// Source only: `Append` of a buffer or a stream.
        Append,
        /// Source only.
        Consume,
        /// The texture or typed buffer, the coordinate, the sample index or nothing, the texel.
        TextureStore,
        /// In the source: a place, or a raw buffer and an offset; the compared value if any; the value; and an optional
        /// `out` for the original. In the IR: the place and the values, all of the place's type; gives the original.
        Atomic(Atomic),
        /// Gives the count before the change.
        IncrementCounter,
        /// Gives the count after the change.
        DecrementCounter,
        /// The six `*MemoryBarrier*` intrinsics.
        MemoryBarrier(MemoryBarrier),
        /// `Barrier`: memory type flags, a resource or node records; then semantic flags.
        Barrier,
        /// The feedback texture, then [`TextureOperand`]s; so also for the next three.
        WriteFeedback,
        WriteFeedbackBias, WriteFeedbackGrad, WriteFeedbackLevel,
        /// Takes the place of a stream, as does `RestartStrip`.
        EmitVertex,
        RestartStrip,
        SetMeshOutputCounts,
        /// The payload is a place.
        DispatchMesh,
        /// In the IR, a `RayDesc` is four operands and the payload is a place.
        TraceRay,
        /// In the IR the attributes are a place, as is the parameter of `CallShader`.
        ReportHit,
        CallShader, IgnoreHit, AcceptHitAndEndSearch,
        /// Gives a new `RayQuery`, of which every copy is an alias.
        AllocateRayQuery,
        /// In the IR, a `RayDesc` is four operands.
        TraceRayInline,
        Proceed, AbortQuery, CommitTriangleHit, CommitProceduralHit,
        /// `Get{Group,Thread}NodeOutputRecords`: the result's type says which.
        NodeOutputRecords,
        NodeOutputComplete, GroupIncrementOutputCount, ThreadIncrementOutputCount, FinishedCrossGroupSharing,
        /// The first operand is a string.
        Printf,
        Abort, DebugBreak, ReadClock,
        /// `vk::ext_execution_mode`.
        ExecutionMode,
        ExecutionModeId,
        /// An index among the program's [`crate::InlineInstruction`]s. `vk::ext_reference` operands are places.
        Inline(u16),
    }
}

impl Operation {
    pub const fn is_comparison(self) -> bool {
        use Operation::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }

    /// Whether the source writes this as an operator of several operands, rather than as a call.
    pub const fn is_operator(self) -> bool {
        use Operation::*;
        self.is_comparison()
            || matches!(
                self,
                Add | Subtract | Multiply | Divide | Remainder | And | Or | Xor | ShiftLeft | ShiftRight | Select
            )
    }

    pub const fn is_commutative(self) -> bool {
        use Operation::*;
        matches!(self, Add | Multiply | And | Or | Xor | Equal | NotEqual | Min | Max | Dot)
    }

    /// Whether the operands are [`TextureOperand`]s.
    pub const fn reads_texture(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Sample
                | SampleBias
                | SampleLevel
                | SampleGrad
                | SampleCmp
                | SampleCmpBias
                | SampleCmpLevel
                | SampleCmpLevelZero
                | SampleCmpGrad
                | CalculateLod
                | CalculateLodUnclamped
                | Gather(_)
                | GatherCmp(_)
                | GatherRaw
                | TextureLoad
        )
    }
}

/// The position of each operand of an operation that reads a texture. All are there, and most are absent.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextureOperand {
    Texture,
    /// Absent for loads and for `vk::SampledTexture*`.
    Sampler,
    /// With the array index. In the source, the coordinate of `Load` also ends with the mip level.
    Coordinate,
    Compare,
    /// The level of detail, the bias, the mip level or the sample index.
    Level,
    GradientX,
    GradientY,
    Offset,
    Clamp,
    /// Source only, as are the rest.
    Status,
    /// The other offsets of a gather that has four.
    Offset2,
    Offset3,
    Offset4,
}

impl TextureOperand {
    pub const IN_IR: usize = TextureOperand::Status as usize;
    pub const IN_SOURCE: usize = TextureOperand::Offset4 as usize + 1;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    /// Signed or not as the place is.
    Min,
    Max,
    Exchange,
    /// Also `InterlockedCompareStore` and the `FloatBitwise` forms.
    CompareExchange,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MemoryBarrier {
    Group,
    GroupWithSync,
    Device,
    DeviceWithSync,
    All,
    AllWithSync,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RayValue {
    DispatchRaysIndex,
    DispatchRaysDimensions,
    WorldRayOrigin,
    WorldRayDirection,
    ObjectRayOrigin,
    ObjectRayDirection,
    RayTMin,
    RayFlags,
    PrimitiveIndex,
    InstanceId,
    InstanceIndex,
    GeometryIndex,
    HitKind,
    ObjectToWorld,
    WorldToObject,
}

/// Matrices come in the shape of the result type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum QueryValue {
    RayFlags,
    WorldRayOrigin,
    WorldRayDirection,
    RayTMin,
    /// `CandidateType` or `CommittedStatus`.
    Status,
    /// `CandidateTriangleRayT` or `CommittedRayT`.
    RayT,
    ProceduralPrimitiveNonOpaque,
    TriangleBarycentrics,
    TriangleFrontFace,
    InstanceIndex,
    InstanceId,
    InstanceContributionToHitGroupIndex,
    GeometryIndex,
    PrimitiveIndex,
    ObjectRayOrigin,
    ObjectRayDirection,
    ObjectToWorld,
    WorldToObject,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TessFactors {
    Isoline,
    TriangleAverage,
    TriangleMin,
    TriangleMax,
    QuadAverage,
    QuadMin,
    QuadMax,
    Quad2DAverage,
    Quad2DMin,
    Quad2DMax,
}

/// The attribute of an `if`, a `switch` or a loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    ForceCase,
    Call,
    /// With the most iterations that can run, if the source says.
    Unroll(Option<u32>),
    Loop,
    FastOpt,
    AllowUavCondition,
}
