//! DXIL's operations: each one's number, class, least shader model and stages.

mod class;

use hlslc_lang::Stage;

pub use class::{Class, Memory, named_type};

/// Which stages may use an operation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stages {
    Any,
    /// Any, and the operation needs the wave feature.
    Wave,
    /// Those whose lanes form quads; the operation needs the wave feature.
    Quad,
    /// Pixel shaders; from shader model 6.6 also those with thread groups.
    Gradient,
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Tessellation,
    /// Geometry, hull and domain shaders.
    Primitive,
    /// Those that can have a view id.
    Graphics,
    Group,
    Mesh,
    Amplification,
    Node,
    Ray,
    /// Those that run for a ray: the hit, miss and intersection shaders.
    Traced,
    /// Intersection, any-hit and closest-hit shaders.
    Hit,
    AnyHit,
    Intersection,
    /// Ray generation, closest-hit and miss shaders.
    Tracing,
    /// Those that can trace, and callable shaders.
    Calling,
}

impl Stages {
    /// Without [`Stage::Library`]: a library's functions can use any operation.
    pub fn set(self) -> hlslc_lang::Stages {
        use Stage::*;
        hlslc_lang::Stages::of(match self {
            Self::Any | Self::Wave => return hlslc_lang::Stages(!(1 << Library as u16)),
            Self::Quad | Self::Gradient => &[Pixel, Compute, Mesh, Amplification, Node],
            Self::Pixel => &[Pixel],
            Self::Vertex => &[Vertex],
            Self::Geometry => &[Geometry],
            Self::Hull => &[Hull],
            Self::Domain => &[Domain],
            Self::Tessellation => &[Hull, Domain],
            Self::Primitive => &[Geometry, Hull, Domain],
            Self::Graphics => &[Vertex, Hull, Domain, Geometry, Pixel, Mesh],
            Self::Group => &[Compute, Mesh, Amplification, Node],
            Self::Mesh => &[Mesh],
            Self::Amplification => &[Amplification],
            Self::Node => &[Node],
            Self::Ray => &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable],
            Self::Traced => &[Intersection, AnyHit, ClosestHit, Miss],
            Self::Hit => &[Intersection, AnyHit, ClosestHit],
            Self::AnyHit => &[AnyHit],
            Self::Intersection => &[Intersection],
            Self::Tracing => &[RayGeneration, ClosestHit, Miss],
            Self::Calling => &[RayGeneration, ClosestHit, Miss, Callable],
        })
    }
}

macro_rules! opcodes {
    ($($number:literal $opcode:ident $class:ident $minor:literal $stages:ident;)*) => {
        /// The operations that hlslc emits, spelled as the specification spells them.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Opcode { $($opcode = $number),* }

        impl Opcode {
            pub fn from_number(number: u32) -> Option<Self> {
                match number { $($number => Some(Self::$opcode),)* _ => None }
            }

            pub fn name(self) -> &'static str { match self { $(Self::$opcode => stringify!($opcode)),* } }

            pub fn class(self) -> Class { match self { $(Self::$opcode => Class::$class),* } }

            /// The `x` of the first shader model 6.x that has it.
            pub fn least_model(self) -> u8 { match self { $(Self::$opcode => $minor),* } }

            pub fn stages(self) -> Stages { match self { $(Self::$opcode => Stages::$stages),* } }
        }
    };
}

opcodes! {
    4 LoadInput LoadInput 0 Any;
    5 StoreOutput StoreOutput 0 Any;
    6 FAbs Unary 0 Any;
    7 Saturate Unary 0 Any;
    8 IsNaN IsSpecialFloat 0 Any;
    9 IsInf IsSpecialFloat 0 Any;
    10 IsFinite IsSpecialFloat 0 Any;
    11 IsNormal IsSpecialFloat 0 Any;
    12 Cos Unary 0 Any;
    13 Sin Unary 0 Any;
    14 Tan Unary 0 Any;
    15 Acos Unary 0 Any;
    16 Asin Unary 0 Any;
    17 Atan Unary 0 Any;
    18 Hcos Unary 0 Any;
    19 Hsin Unary 0 Any;
    20 Htan Unary 0 Any;
    21 Exp Unary 0 Any;
    22 Frc Unary 0 Any;
    23 Log Unary 0 Any;
    24 Sqrt Unary 0 Any;
    25 Rsqrt Unary 0 Any;
    26 Round_ne Unary 0 Any;
    27 Round_ni Unary 0 Any;
    28 Round_pi Unary 0 Any;
    29 Round_z Unary 0 Any;
    30 Bfrev Unary 0 Any;
    31 Countbits UnaryBits 0 Any;
    32 FirstbitLo UnaryBits 0 Any;
    33 FirstbitHi UnaryBits 0 Any;
    34 FirstbitSHi UnaryBits 0 Any;
    35 FMax Binary 0 Any;
    36 FMin Binary 0 Any;
    37 IMax Binary 0 Any;
    38 IMin Binary 0 Any;
    39 UMax Binary 0 Any;
    40 UMin Binary 0 Any;
    46 FMad Tertiary 0 Any;
    47 Fma Tertiary 0 Any;
    48 IMad Tertiary 0 Any;
    49 UMad Tertiary 0 Any;
    50 Msad Tertiary 0 Any;
    51 Ibfe Tertiary 0 Any;
    52 Ubfe Tertiary 0 Any;
    53 Bfi Quaternary 0 Any;
    54 Dot2 Dot2 0 Any;
    55 Dot3 Dot3 0 Any;
    56 Dot4 Dot4 0 Any;
    57 CreateHandle CreateHandle 0 Any;
    59 CBufferLoadLegacy CBufferLoadLegacy 0 Any;
    60 Sample Sample 0 Gradient;
    61 SampleBias SampleBias 0 Gradient;
    62 SampleLevel SampleLevel 0 Any;
    63 SampleGrad SampleGrad 0 Any;
    64 SampleCmp SampleCmp 0 Gradient;
    65 SampleCmpLevelZero SampleCmpLevelZero 0 Any;
    66 TextureLoad TextureLoad 0 Any;
    67 TextureStore TextureStore 0 Any;
    68 BufferLoad BufferLoad 0 Any;
    69 BufferStore BufferStore 0 Any;
    70 BufferUpdateCounter BufferUpdateCounter 0 Any;
    71 CheckAccessFullyMapped CheckAccessFullyMapped 0 Any;
    72 GetDimensions GetDimensions 0 Any;
    73 TextureGather TextureGather 0 Any;
    74 TextureGatherCmp TextureGatherCmp 0 Any;
    75 Texture2DMSGetSamplePosition Texture2DMSGetSamplePosition 0 Any;
    76 RenderTargetGetSamplePosition RenderTargetGetSamplePosition 0 Pixel;
    77 RenderTargetGetSampleCount RenderTargetGetSampleCount 0 Pixel;
    78 AtomicBinOp AtomicBinOp 0 Any;
    79 AtomicCompareExchange AtomicCompareExchange 0 Any;
    80 Barrier Barrier 0 Any;
    81 CalculateLOD CalculateLOD 0 Gradient;
    82 Discard Discard 0 Pixel;
    83 DerivCoarseX Unary 0 Gradient;
    84 DerivCoarseY Unary 0 Gradient;
    85 DerivFineX Unary 0 Gradient;
    86 DerivFineY Unary 0 Gradient;
    87 EvalSnapped EvalSnapped 0 Pixel;
    88 EvalSampleIndex EvalSampleIndex 0 Pixel;
    89 EvalCentroid EvalCentroid 0 Pixel;
    90 SampleIndex SampleIndex 0 Pixel;
    91 Coverage Coverage 0 Pixel;
    92 InnerCoverage InnerCoverage 0 Pixel;
    93 ThreadId ThreadId 0 Group;
    94 GroupId GroupId 0 Group;
    95 ThreadIdInGroup ThreadIdInGroup 0 Group;
    96 FlattenedThreadIdInGroup FlattenedThreadIdInGroup 0 Group;
    97 EmitStream EmitStream 0 Geometry;
    98 CutStream CutStream 0 Geometry;
    100 GSInstanceID GSInstanceID 0 Geometry;
    101 MakeDouble MakeDouble 0 Any;
    102 SplitDouble SplitDouble 0 Any;
    103 LoadOutputControlPoint LoadOutputControlPoint 0 Tessellation;
    104 LoadPatchConstant LoadPatchConstant 0 Tessellation;
    105 DomainLocation DomainLocation 0 Domain;
    106 StorePatchConstant StorePatchConstant 0 Hull;
    107 OutputControlPointID OutputControlPointID 0 Hull;
    108 PrimitiveID PrimitiveID 0 Primitive;
    110 WaveIsFirstLane WaveIsFirstLane 0 Wave;
    111 WaveGetLaneIndex WaveGetLaneIndex 0 Wave;
    112 WaveGetLaneCount WaveGetLaneCount 0 Wave;
    113 WaveAnyTrue WaveAnyTrue 0 Wave;
    114 WaveAllTrue WaveAllTrue 0 Wave;
    115 WaveActiveAllEqual WaveActiveAllEqual 0 Wave;
    116 WaveActiveBallot WaveActiveBallot 0 Wave;
    117 WaveReadLaneAt WaveReadLaneAt 0 Wave;
    118 WaveReadLaneFirst WaveReadLaneFirst 0 Wave;
    119 WaveActiveOp WaveActiveOp 0 Wave;
    120 WaveActiveBit WaveActiveBit 0 Wave;
    121 WavePrefixOp WavePrefixOp 0 Wave;
    122 QuadReadLaneAt QuadReadLaneAt 0 Quad;
    123 QuadOp QuadOp 0 Quad;
    130 LegacyF32ToF16 LegacyF32ToF16 0 Any;
    131 LegacyF16ToF32 LegacyF16ToF32 0 Any;
    135 WaveAllBitCount WaveAllBitCount 0 Wave;
    136 WavePrefixBitCount WavePrefixBitCount 0 Wave;
    137 AttributeAtVertex AttributeAtVertex 1 Pixel;
    138 ViewID ViewID 1 Graphics;
    139 RawBufferLoad RawBufferLoad 2 Any;
    140 RawBufferStore RawBufferStore 2 Any;
    141 InstanceID InstanceID 3 Hit;
    142 InstanceIndex InstanceIndex 3 Hit;
    143 HitKind HitKind 3 Hit;
    144 RayFlags RayFlags 3 Traced;
    145 DispatchRaysIndex DispatchRaysIndex 3 Ray;
    146 DispatchRaysDimensions DispatchRaysDimensions 3 Ray;
    147 WorldRayOrigin WorldRayOrigin 3 Traced;
    148 WorldRayDirection WorldRayDirection 3 Traced;
    149 ObjectRayOrigin ObjectRayOrigin 3 Hit;
    150 ObjectRayDirection ObjectRayDirection 3 Hit;
    151 ObjectToWorld ObjectToWorld 3 Hit;
    152 WorldToObject WorldToObject 3 Hit;
    153 RayTMin RayTMin 3 Traced;
    154 RayTCurrent RayTCurrent 3 Traced;
    155 IgnoreHit IgnoreHit 3 AnyHit;
    156 AcceptHitAndEndSearch AcceptHitAndEndSearch 3 AnyHit;
    157 TraceRay TraceRay 3 Tracing;
    158 ReportHit ReportHit 3 Intersection;
    159 CallShader CallShader 3 Calling;
    160 CreateHandleForLib CreateHandleForLib 3 Any;
    161 PrimitiveIndex PrimitiveIndex 3 Hit;
    162 Dot2AddHalf Dot2AddHalf 4 Any;
    163 Dot4AddI8Packed Dot4AddPacked 4 Any;
    164 Dot4AddU8Packed Dot4AddPacked 4 Any;
    165 WaveMatch WaveMatch 5 Wave;
    166 WaveMultiPrefixOp WaveMultiPrefixOp 5 Wave;
    167 WaveMultiPrefixBitCount WaveMultiPrefixBitCount 5 Wave;
    168 SetMeshOutputCounts SetMeshOutputCounts 5 Mesh;
    169 EmitIndices EmitIndices 5 Mesh;
    170 GetMeshPayload GetMeshPayload 5 Mesh;
    171 StoreVertexOutput StoreVertexOutput 5 Mesh;
    172 StorePrimitiveOutput StorePrimitiveOutput 5 Mesh;
    173 DispatchMesh DispatchMesh 5 Amplification;
    174 WriteSamplerFeedback WriteSamplerFeedback 5 Pixel;
    175 WriteSamplerFeedbackBias WriteSamplerFeedbackBias 5 Pixel;
    176 WriteSamplerFeedbackLevel WriteSamplerFeedbackLevel 5 Any;
    177 WriteSamplerFeedbackGrad WriteSamplerFeedbackGrad 5 Any;
    178 AllocateRayQuery AllocateRayQuery 5 Any;
    179 RayQuery_TraceRayInline RayQueryTraceRayInline 5 Any;
    180 RayQuery_Proceed RayQueryProceed 5 Any;
    181 RayQuery_Abort RayQueryAbort 5 Any;
    182 RayQuery_CommitNonOpaqueTriangleHit RayQueryCommitTriangle 5 Any;
    183 RayQuery_CommitProceduralPrimitiveHit RayQueryCommitProcedural 5 Any;
    184 RayQuery_CommittedStatus RayQueryScalar 5 Any;
    185 RayQuery_CandidateType RayQueryScalar 5 Any;
    186 RayQuery_CandidateObjectToWorld3x4 RayQueryMatrix 5 Any;
    187 RayQuery_CandidateWorldToObject3x4 RayQueryMatrix 5 Any;
    188 RayQuery_CommittedObjectToWorld3x4 RayQueryMatrix 5 Any;
    189 RayQuery_CommittedWorldToObject3x4 RayQueryMatrix 5 Any;
    190 RayQuery_CandidateProceduralPrimitiveNonOpaque RayQueryScalar 5 Any;
    191 RayQuery_CandidateTriangleFrontFace RayQueryScalar 5 Any;
    192 RayQuery_CommittedTriangleFrontFace RayQueryScalar 5 Any;
    193 RayQuery_CandidateTriangleBarycentrics RayQueryVector 5 Any;
    194 RayQuery_CommittedTriangleBarycentrics RayQueryVector 5 Any;
    195 RayQuery_RayFlags RayQueryScalar 5 Any;
    196 RayQuery_WorldRayOrigin RayQueryVector 5 Any;
    197 RayQuery_WorldRayDirection RayQueryVector 5 Any;
    198 RayQuery_RayTMin RayQueryScalar 5 Any;
    199 RayQuery_CandidateTriangleRayT RayQueryScalar 5 Any;
    200 RayQuery_CommittedRayT RayQueryScalar 5 Any;
    201 RayQuery_CandidateInstanceIndex RayQueryScalar 5 Any;
    202 RayQuery_CandidateInstanceID RayQueryScalar 5 Any;
    203 RayQuery_CandidateGeometryIndex RayQueryScalar 5 Any;
    204 RayQuery_CandidatePrimitiveIndex RayQueryScalar 5 Any;
    205 RayQuery_CandidateObjectRayOrigin RayQueryVector 5 Any;
    206 RayQuery_CandidateObjectRayDirection RayQueryVector 5 Any;
    207 RayQuery_CommittedInstanceIndex RayQueryScalar 5 Any;
    208 RayQuery_CommittedInstanceID RayQueryScalar 5 Any;
    209 RayQuery_CommittedGeometryIndex RayQueryScalar 5 Any;
    210 RayQuery_CommittedPrimitiveIndex RayQueryScalar 5 Any;
    211 RayQuery_CommittedObjectRayOrigin RayQueryVector 5 Any;
    212 RayQuery_CommittedObjectRayDirection RayQueryVector 5 Any;
    213 GeometryIndex GeometryIndex 5 Hit;
    214 RayQuery_CandidateInstanceContributionToHitGroupIndex RayQueryScalar 5 Any;
    215 RayQuery_CommittedInstanceContributionToHitGroupIndex RayQueryScalar 5 Any;
    216 AnnotateHandle AnnotateHandle 6 Any;
    217 CreateHandleFromBinding CreateHandleFromBinding 6 Any;
    218 CreateHandleFromHeap CreateHandleFromHeap 6 Any;
    219 Unpack4x8 Unpack4x8 6 Any;
    220 Pack4x8 Pack4x8 6 Any;
    221 IsHelperLane IsHelperLane 6 Any;
    222 QuadVote QuadVote 7 Quad;
    223 TextureGatherRaw TextureGatherRaw 7 Any;
    224 SampleCmpLevel SampleCmpLevel 7 Any;
    225 TextureStoreSample TextureStoreSample 7 Any;
    238 AllocateNodeOutputRecords AllocateNodeOutputRecords 8 Node;
    239 GetNodeRecordPtr GetNodeRecordPtr 8 Node;
    240 IncrementOutputCount IncrementOutputCount 8 Node;
    241 OutputComplete OutputComplete 8 Node;
    242 GetInputRecordCount GetInputRecordCount 8 Node;
    243 FinishedCrossGroupSharing FinishedCrossGroupSharing 8 Node;
    244 BarrierByMemoryType BarrierByMemoryType 8 Any;
    245 BarrierByMemoryHandle BarrierByMemoryHandle 8 Any;
    246 BarrierByNodeRecordHandle BarrierByNodeRecordHandle 8 Node;
    247 CreateNodeOutputHandle CreateNodeOutputHandle 8 Node;
    248 IndexNodeHandle IndexNodeHandle 8 Node;
    249 AnnotateNodeHandle AnnotateNodeHandle 8 Node;
    250 CreateNodeInputRecordHandle CreateNodeInputRecordHandle 8 Node;
    251 AnnotateNodeRecordHandle AnnotateNodeRecordHandle 8 Node;
    252 NodeOutputIsValid NodeOutputIsValid 8 Node;
    253 GetRemainingRecursionLevels GetRemainingRecursionLevels 8 Node;
    254 SampleCmpGrad SampleCmpGrad 8 Any;
    255 SampleCmpBias SampleCmpBias 8 Gradient;
    256 StartVertexLocation StartVertexLocation 8 Vertex;
    257 StartInstanceLocation StartInstanceLocation 8 Vertex;
}
