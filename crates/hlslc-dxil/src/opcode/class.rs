//! Classes of DXIL operations. Operations of one class share a function for each overload.

use crate::llvm::{AddressSpace, AttributeFlags, Function, Linkage, Module, Type, TypeId, Value};
use smallvec::SmallVec;

/// What an operation may do besides giving a result. Drivers optimise by it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Memory {
    Pure,
    Reads,
    Writes,
    /// Writes, and must not be copied.
    Unique,
    /// Never returns.
    Exits,
}

macro_rules! classes {
    ($($class:ident $name:literal $memory:ident $result:literal $parameters:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Class { $($class),* }

        impl Class {
            /// The `CLASS` of `dx.op.CLASS.OVERLOAD`.
            pub fn name(self) -> &'static str { match self { $(Self::$class => $name),* } }

            pub fn memory(self) -> Memory { match self { $(Self::$class => Memory::$memory),* } }

            fn result(self) -> &'static str { match self { $(Self::$class => $result),* } }

            fn parameter_text(self) -> &'static str { match self { $(Self::$class => $parameters),* } }
        }
    };
}

// Parameters follow the opcode, in groups of a type and its names. `T` is the overload.
classes! {
    LoadInput "loadInput" Pure "T" "i32 inputSigId rowIndex, i8 colIndex, i32 gsVertexAxis";
    StoreOutput "storeOutput" Writes "void" "i32 outputSigId rowIndex, i8 colIndex, T value";
    Unary "unary" Pure "T" "T value";
    IsSpecialFloat "isSpecialFloat" Pure "i1" "T value";
    UnaryBits "unaryBits" Pure "i32" "T value";
    Binary "binary" Pure "T" "T a b";
    Tertiary "tertiary" Pure "T" "T a b c";
    Dot2 "dot2" Pure "T" "T ax ay bx by";
    Dot3 "dot3" Pure "T" "T ax ay az bx by bz";
    Dot4 "dot4" Pure "T" "T ax ay az aw bx by bz bw";
    Quaternary "quaternary" Pure "T" "T width offset value replacedValue";
    CreateHandle "createHandle" Reads "Handle" "i8 resourceClass, i32 rangeId index, i1 nonUniformIndex";
    CBufferLoadLegacy "cbufferLoadLegacy" Reads "CBufRet.T" "Handle handle, i32 regIndex";
    Sample "sample" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 clamp";
    SampleBias "sampleBias" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 bias clamp";
    SampleLevel "sampleLevel" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 LOD";
    SampleGrad "sampleGrad" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, \
         f32 ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp";
    SampleCmp "sampleCmp" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 compareValue clamp";
    SampleCmpLevelZero "sampleCmpLevelZero" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 compareValue";
    SampleCmpLevel "sampleCmpLevel" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, f32 compareValue lod";
    SampleCmpGrad "sampleCmpGrad" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, \
         f32 compareValue ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp";
    SampleCmpBias "sampleCmpBias" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 offset2, \
         f32 compareValue bias clamp";
    TextureLoad "textureLoad" Reads "ResRet.T"
        "Handle srv, i32 mipLevelOrSampleCount coord0 coord1 coord2 offset0 offset1 offset2";
    TextureStore "textureStore" Writes "void"
        "Handle srv, i32 coord0 coord1 coord2, T value0 value1 value2 value3, i8 mask";
    TextureStoreSample "textureStoreSample" Writes "void"
        "Handle srv, i32 coord0 coord1 coord2, T value0 value1 value2 value3, i8 mask, i32 sampleIdx";
    BufferLoad "bufferLoad" Reads "ResRet.T" "Handle srv, i32 index wot";
    BufferStore "bufferStore" Writes "void" "Handle uav, i32 coord0 coord1, T value0 value1 value2 value3, i8 mask";
    RawBufferLoad "rawBufferLoad" Reads "ResRet.T" "Handle srv, i32 index elementOffset, i8 mask, i32 alignment";
    RawBufferStore "rawBufferStore" Writes "void"
        "Handle uav, i32 index elementOffset, T value0 value1 value2 value3, i8 mask, i32 alignment";
    BufferUpdateCounter "bufferUpdateCounter" Writes "i32" "Handle uav, i8 inc";
    CheckAccessFullyMapped "checkAccessFullyMapped" Reads "i1" "T status";
    GetDimensions "getDimensions" Reads "Dimensions" "Handle handle, i32 mipLevel";
    TextureGather "textureGather" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 channel";
    TextureGatherCmp "textureGatherCmp" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1 channel, f32 compareValue";
    TextureGatherRaw "textureGatherRaw" Reads "ResRet.T"
        "Handle srv sampler, f32 coord0 coord1 coord2 coord3, i32 offset0 offset1";
    Texture2DMSGetSamplePosition "texture2DMSGetSamplePosition" Reads "SamplePos" "Handle srv, i32 index";
    RenderTargetGetSamplePosition "renderTargetGetSamplePosition" Reads "SamplePos" "i32 index";
    RenderTargetGetSampleCount "renderTargetGetSampleCount" Reads "i32" "";
    AtomicBinOp "atomicBinOp" Writes "T" "Handle handle, i32 atomicOp offset0 offset1 offset2, T newValue";
    AtomicCompareExchange "atomicCompareExchange" Writes "T"
        "Handle handle, i32 offset0 offset1 offset2, T compareValue newValue";
    Barrier "barrier" Unique "void" "i32 barrierMode";
    CalculateLOD "calculateLOD" Reads "f32" "Handle handle sampler, T coord0 coord1 coord2, i1 clamped";
    Discard "discard" Writes "void" "i1 condition";
    EvalSnapped "evalSnapped" Pure "T" "i32 inputSigId inputRowIndex, i8 inputColIndex, i32 offsetX offsetY";
    EvalSampleIndex "evalSampleIndex" Pure "T" "i32 inputSigId inputRowIndex, i8 inputColIndex, i32 sampleIndex";
    EvalCentroid "evalCentroid" Pure "T" "i32 inputSigId inputRowIndex, i8 inputColIndex";
    AttributeAtVertex "attributeAtVertex" Pure "T" "i32 inputSigId inputRowIndex, i8 inputColIndex VertexID";
    SampleIndex "sampleIndex" Pure "T" "";
    Coverage "coverage" Pure "T" "";
    InnerCoverage "innerCoverage" Pure "T" "";
    ThreadId "threadId" Pure "T" "i32 component";
    GroupId "groupId" Pure "T" "i32 component";
    ThreadIdInGroup "threadIdInGroup" Pure "T" "i32 component";
    FlattenedThreadIdInGroup "flattenedThreadIdInGroup" Pure "T" "";
    EmitStream "emitStream" Writes "void" "i8 streamId";
    CutStream "cutStream" Writes "void" "i8 streamId";
    GSInstanceID "gsInstanceID" Pure "T" "";
    MakeDouble "makeDouble" Pure "T" "i32 lo hi";
    SplitDouble "splitDouble" Pure "splitdouble" "T value";
    LoadOutputControlPoint "loadOutputControlPoint" Pure "T" "i32 inputSigId row, i8 col, i32 index";
    LoadPatchConstant "loadPatchConstant" Pure "T" "i32 inputSigId row, i8 col";
    DomainLocation "domainLocation" Pure "T" "i8 component";
    StorePatchConstant "storePatchConstant" Writes "void" "i32 outputSigID row, i8 col, T value";
    OutputControlPointID "outputControlPointID" Pure "T" "";
    PrimitiveID "primitiveID" Pure "T" "";
    WaveIsFirstLane "waveIsFirstLane" Writes "i1" "";
    WaveGetLaneIndex "waveGetLaneIndex" Reads "i32" "";
    WaveGetLaneCount "waveGetLaneCount" Pure "i32" "";
    WaveAnyTrue "waveAnyTrue" Writes "i1" "i1 cond";
    WaveAllTrue "waveAllTrue" Writes "i1" "i1 cond";
    WaveActiveAllEqual "waveActiveAllEqual" Writes "i1" "T value";
    WaveActiveBallot "waveActiveBallot" Writes "fouri32" "i1 cond";
    WaveReadLaneAt "waveReadLaneAt" Writes "T" "T value, i32 lane";
    WaveReadLaneFirst "waveReadLaneFirst" Writes "T" "T value";
    WaveActiveOp "waveActiveOp" Writes "T" "T value, i8 op sop";
    WaveActiveBit "waveActiveBit" Writes "T" "T value, i8 op";
    WavePrefixOp "wavePrefixOp" Writes "T" "T value, i8 op sop";
    WaveAllBitCount "waveAllOp" Writes "i32" "i1 value";
    WavePrefixBitCount "wavePrefixOp" Writes "i32" "i1 value";
    WaveMatch "waveMatch" Writes "fouri32" "T value";
    WaveMultiPrefixOp "waveMultiPrefixOp" Writes "T" "T value, i32 mask0 mask1 mask2 mask3, i8 op sop";
    WaveMultiPrefixBitCount "waveMultiPrefixBitCount" Writes "i32" "i1 value, i32 mask0 mask1 mask2 mask3";
    QuadReadLaneAt "quadReadLaneAt" Writes "T" "T value, i32 quadLane";
    QuadOp "quadOp" Writes "T" "T value, i8 op";
    QuadVote "quadVote" Writes "T" "T cond, i8 op";
    LegacyF32ToF16 "legacyF32ToF16" Pure "i32" "f32 value";
    LegacyF16ToF32 "legacyF16ToF32" Pure "f32" "i32 value";
    ViewID "viewID" Pure "T" "";
    InstanceID "instanceID" Pure "T" "";
    InstanceIndex "instanceIndex" Pure "T" "";
    HitKind "hitKind" Pure "T" "";
    RayFlags "rayFlags" Pure "T" "";
    DispatchRaysIndex "dispatchRaysIndex" Pure "T" "i8 col";
    DispatchRaysDimensions "dispatchRaysDimensions" Pure "T" "i8 col";
    WorldRayOrigin "worldRayOrigin" Pure "T" "i8 col";
    WorldRayDirection "worldRayDirection" Pure "T" "i8 col";
    ObjectRayOrigin "objectRayOrigin" Pure "T" "i8 col";
    ObjectRayDirection "objectRayDirection" Pure "T" "i8 col";
    ObjectToWorld "objectToWorld" Pure "T" "i32 row, i8 col";
    WorldToObject "worldToObject" Pure "T" "i32 row, i8 col";
    RayTMin "rayTMin" Pure "T" "";
    RayTCurrent "rayTCurrent" Reads "T" "";
    PrimitiveIndex "primitiveIndex" Pure "T" "";
    GeometryIndex "geometryIndex" Pure "T" "";
    IgnoreHit "ignoreHit" Exits "void" "";
    AcceptHitAndEndSearch "acceptHitAndEndSearch" Exits "void" "";
    TraceRay "traceRay" Writes "void"
        "Handle AccelerationStructure, i32 RayFlags InstanceInclusionMask RayContributionToHitGroupIndex \
         MultiplierForGeometryContributionToShaderIndex MissShaderIndex, \
         f32 Origin_X Origin_Y Origin_Z TMin Direction_X Direction_Y Direction_Z TMax, T payload";
    ReportHit "reportHit" Writes "i1" "f32 THit, i32 HitKind, T Attributes";
    CallShader "callShader" Writes "void" "i32 ShaderIndex, T Parameter";
    CreateHandleForLib "createHandleForLib" Reads "Handle" "T Resource";
    Dot2AddHalf "dot2AddHalf" Pure "T" "T acc, f16 ax ay bx by";
    Dot4AddPacked "dot4AddPacked" Pure "T" "T acc, i32 a b";
    SetMeshOutputCounts "setMeshOutputCounts" Writes "void" "i32 numVertices numPrimitives";
    EmitIndices "emitIndices" Writes "void" "i32 PrimitiveIndex VertexIndex0 VertexIndex1 VertexIndex2";
    GetMeshPayload "getMeshPayload" Reads "T" "";
    StoreVertexOutput "storeVertexOutput" Writes "void"
        "i32 outputSigId rowIndex, i8 colIndex, T value, i32 vertexIndex";
    StorePrimitiveOutput "storePrimitiveOutput" Writes "void"
        "i32 outputSigId rowIndex, i8 colIndex, T value, i32 primitiveIndex";
    DispatchMesh "dispatchMesh" Writes "void" "i32 threadGroupCountX threadGroupCountY threadGroupCountZ, T payload";
    WriteSamplerFeedback "writeSamplerFeedback" Writes "void"
        "Handle feedbackTex sampledTex sampler, f32 c0 c1 c2 c3 clamp";
    WriteSamplerFeedbackBias "writeSamplerFeedbackBias" Writes "void"
        "Handle feedbackTex sampledTex sampler, f32 c0 c1 c2 c3 bias clamp";
    WriteSamplerFeedbackLevel "writeSamplerFeedbackLevel" Writes "void"
        "Handle feedbackTex sampledTex sampler, f32 c0 c1 c2 c3 lod";
    WriteSamplerFeedbackGrad "writeSamplerFeedbackGrad" Writes "void"
        "Handle feedbackTex sampledTex sampler, f32 c0 c1 c2 c3 ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp";
    AllocateRayQuery "allocateRayQuery" Writes "i32" "i32 constRayFlags";
    RayQueryTraceRayInline "rayQuery_TraceRayInline" Writes "void"
        "i32 rayQueryHandle, Handle accelerationStructure, i32 rayFlags instanceInclusionMask, \
         f32 origin_X origin_Y origin_Z tMin direction_X direction_Y direction_Z tMax";
    RayQueryProceed "rayQuery_Proceed" Writes "T" "i32 rayQueryHandle";
    RayQueryAbort "rayQuery_Abort" Writes "void" "i32 rayQueryHandle";
    RayQueryCommitTriangle "rayQuery_CommitNonOpaqueTriangleHit" Writes "void" "i32 rayQueryHandle";
    RayQueryCommitProcedural "rayQuery_CommitProceduralPrimitiveHit" Writes "void" "i32 rayQueryHandle, f32 t";
    RayQueryScalar "rayQuery_StateScalar" Reads "T" "i32 rayQueryHandle";
    RayQueryVector "rayQuery_StateVector" Reads "T" "i32 rayQueryHandle, i8 component";
    RayQueryMatrix "rayQuery_StateMatrix" Reads "T" "i32 rayQueryHandle row, i8 col";
    AnnotateHandle "annotateHandle" Pure "Handle" "Handle res, ResourceProperties props";
    CreateHandleFromBinding "createHandleFromBinding" Pure "Handle" "ResBind bind, i32 index, i1 nonUniformIndex";
    CreateHandleFromHeap "createHandleFromHeap" Pure "Handle" "i32 index, i1 samplerHeap nonUniformIndex";
    Unpack4x8 "unpack4x8" Pure "four.T" "i8 unpackMode, i32 pk";
    Pack4x8 "pack4x8" Pure "i32" "i8 packMode, T x y z w";
    IsHelperLane "isHelperLane" Reads "T" "";
    AllocateNodeOutputRecords "allocateNodeOutputRecords" Writes "NodeRecordHandle"
        "NodeHandle output, i32 numRecords, i1 perThread";
    GetNodeRecordPtr "getNodeRecordPtr" Pure "T" "NodeRecordHandle recordhandle, i32 arrayIndex";
    IncrementOutputCount "incrementOutputCount" Writes "void" "NodeHandle output, i32 count, i1 perThread";
    OutputComplete "outputComplete" Writes "void" "NodeRecordHandle output";
    GetInputRecordCount "getInputRecordCount" Reads "i32" "NodeRecordHandle input";
    FinishedCrossGroupSharing "finishedCrossGroupSharing" Writes "i1" "NodeRecordHandle input";
    BarrierByMemoryType "barrierByMemoryType" Unique "void" "i32 MemoryTypeFlags SemanticFlags";
    BarrierByMemoryHandle "barrierByMemoryHandle" Unique "void" "Handle object, i32 SemanticFlags";
    BarrierByNodeRecordHandle "barrierByNodeRecordHandle" Unique "void" "NodeRecordHandle object, i32 SemanticFlags";
    CreateNodeOutputHandle "createNodeOutputHandle" Pure "NodeHandle" "i32 MetadataIdx";
    IndexNodeHandle "indexNodeHandle" Pure "NodeHandle" "NodeHandle NodeOutputHandle, i32 ArrayIndex";
    AnnotateNodeHandle "annotateNodeHandle" Pure "NodeHandle" "NodeHandle node, NodeInfo props";
    CreateNodeInputRecordHandle "createNodeInputRecordHandle" Pure "NodeRecordHandle" "i32 MetadataIdx";
    AnnotateNodeRecordHandle "annotateNodeRecordHandle" Pure "NodeRecordHandle"
        "NodeRecordHandle noderecord, NodeRecordInfo props";
    NodeOutputIsValid "nodeOutputIsValid" Reads "i1" "NodeHandle output";
    GetRemainingRecursionLevels "getRemainingRecursionLevels" Reads "i32" "";
    StartVertexLocation "startVertexLocation" Pure "T" "";
    StartInstanceLocation "startInstanceLocation" Pure "T" "";
}

impl Class {
    /// The type's word and the name of each parameter after the opcode.
    pub fn parameters(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.parameter_text().split(',').flat_map(|group| {
            let mut words = group.split_ascii_whitespace();
            let ty = words.next().unwrap_or_default();
            words.map(move |name| (ty, name))
        })
    }

    /// The first parameter whose type is the overload.
    pub fn overloaded_parameter(self) -> Option<usize> {
        self.parameters().position(|(ty, _)| ty == "T")
    }

    pub fn has_overloaded_result(self) -> bool {
        self.result().ends_with('T')
    }

    /// Declares `dx.op.CLASS.OVERLOAD`. The overload of a class that has none is `void`.
    pub fn declare(self, overload: TypeId, module: &mut Module) -> Value {
        let result = named_type(self.result(), overload, module);
        let mut parameters: SmallVec<[TypeId; 20]> = SmallVec::from_slice(&[TypeId::I32]);
        parameters.extend(self.parameters().map(|(ty, _)| named_type(ty, overload, module)));
        let name = match overload {
            TypeId::VOID => ["dx.op.", self.name()].concat(),
            _ => ["dx.op.", self.name(), ".", overload_name(overload, module)].concat(),
        };
        let memory = match self.memory() {
            Memory::Pure => AttributeFlags::READNONE,
            Memory::Reads => AttributeFlags::READONLY,
            Memory::Writes => AttributeFlags::empty(),
            Memory::Unique => AttributeFlags::NODUPLICATE,
            Memory::Exits => AttributeFlags::NORETURN,
        };
        let (ty, attributes) = (module.types.function(result, &parameters), (memory | AttributeFlags::NOUNWIND).into());
        module.add_function(Function { name, ty, linkage: Linkage::External, attributes, body: None })
    }
}

const SCALAR_NAMES: [&str; 9] = ["void", "i32", "f32", "i1", "i8", "i16", "i64", "f16", "f64"];

fn overload_name(overload: TypeId, module: &Module) -> &str {
    match &module.types[overload] {
        Type::Pointer(pointee, _) => overload_name(*pointee, module),
        Type::Struct { name, .. } => name,
        _ => SCALAR_NAMES[overload.index()],
    }
}

/// The type that a word of the class table stands for: a scalar, or one of the `dx.types` structs.
pub fn named_type(word: &str, overload: TypeId, module: &mut Module) -> TypeId {
    use TypeId as T;
    if let Some(index) = SCALAR_NAMES.iter().position(|name| *name == word) {
        return TypeId(index as u32);
    }
    let suffix = SCALAR_NAMES.get(overload.index()).copied().unwrap_or_default();
    let (stem, suffix, fields): (&str, &str, &[TypeId]) = match word {
        "T" => return overload,
        "ResRet.T" => ("ResRet.", suffix, &[overload, overload, overload, overload, T::I32]),
        "CBufRet.T" => match overload {
            T::I64 | T::F64 => ("CBufRet.", suffix, &[overload; 2]),
            T::I16 if module.native_16bit => ("CBufRet.", "i16.8", &[overload; 8]),
            T::F16 if module.native_16bit => ("CBufRet.", "f16.8", &[overload; 8]),
            _ => ("CBufRet.", suffix, &[overload; 4]),
        },
        "four.T" => ("four", suffix, &[overload; 4]),
        "Handle" | "NodeHandle" | "NodeRecordHandle" => {
            (word, "", &[module.types.pointer(T::I8, AddressSpace::Default)])
        }
        "Dimensions" | "fouri32" => (word, "", &[T::I32; 4]),
        "SamplePos" => (word, "", &[T::F32; 2]),
        "ResBind" => (word, "", &[T::I32, T::I32, T::I32, T::I8]),
        "splitdouble" | "ResourceProperties" | "NodeInfo" | "NodeRecordInfo" => (word, "", &[T::I32; 2]),
        _ => unreachable!("the class table has no type {word}"),
    };
    module.types.structure(&["dx.types.", stem, suffix].concat(), fields)
}
