//! The errors of the DXIL back end. Most are rules of the validator, reported here with a place in the source.

use std::fmt;

use hlslc_interface::semantic::SystemValue;
use hlslc_lang::Stage;

use crate::opcode::Opcode;

pub enum Error {
    MisplacedParameter(Stage),
    VerticesNotArray,
    OverLimit {
        what: &'static str,
        value: u32,
        most: u32,
    },
    StreamsNotPoints,
    NoTessFactors,
    TopologyOfOtherDomain,
    MaxTessFactor,
    DomainCoordinate,
    NoSuchNodeOutput,
    SecondNodeInput,
    InputOfOtherLaunch,
    ValueOfOtherLaunch(SystemValue),
    DispatchGrid,
    DispatchGridType,
    EmptyRecord,
    TrackedInput,
    RecordAfterComplete,
    PastConstantBuffer,
    OverlappingConstants(String),
    MisalignedConstant,
    UnboundedWithReservation,
    OrderedOutsidePixel,
    UnwrittenOutput(String),
    DispatchMeshNotOnce,
    TinyPayload,
    MeshCountsNotFirst,
    DoubleRemainder,
    UndefinedStore,
    ObjectInBuffer,
    AtomicTarget,
    TexelType,
    SampleOfIntegers,
    OffsetOutOfRange,
    OffsetNotConstant,
    ReadOfOutput,
    EvaluationOfNoInput,
    VertexAttributeIsInterpolated,
    VariableVertex,
    NarrowNormalized,
    StreamOutsideEntry,
    PartialIndices,
    BarrierFlagsNotConstant,
    BarrierFlags,
    CounterBothWays,
    EndlessLoop,
    NoQuads,
    CalleeNeedsOtherStage(Stage),
    ResourceInSignature(String),
    UndefinedFunction(String),
    RepeatedExport(String),
    WrongStage(Opcode, Stage),
    OnlyInEntry(Opcode),
    NeedsGroup(Stage),
    NeedsModel(&'static str, u8),
    OperationNeedsModel(Opcode),
    /// What it is, as the IR prints it.
    NotInDxil(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::MisplacedParameter(stage) => {
                return write!(f, "a {} shader cannot have this kind of parameter or result", stage.name());
            }
            Self::OverLimit { what, value, most } => return write!(f, "{what} is {value}, but can be at most {most}"),
            Self::UnwrittenOutput(name) => return write!(f, "not all components of '{name}' are written"),
            Self::ResourceInSignature(name) => {
                return write!(
                    f,
                    "'{name}' is exported or not inlined, so it cannot take or return a resource or a node's records"
                );
            }
            Self::UndefinedFunction(name) => {
                return write!(f, "'{name}' has no definition; only a library can import it");
            }
            Self::RepeatedExport(name) => return write!(f, "two functions are exported as '{name}'"),
            Self::WrongStage(opcode, stage) => {
                return write!(f, "a {} shader cannot use the operation '{}'", stage.name(), opcode.name());
            }
            Self::OnlyInEntry(opcode) => {
                let name = opcode.name();
                return write!(f, "an exported or [noinline] function of a library cannot use the operation '{name}'");
            }
            Self::NeedsGroup(stage) => {
                return write!(
                    f,
                    "this {} shader has no thread group to share memory or synchronise with",
                    stage.name()
                );
            }
            Self::CalleeNeedsOtherStage(stage) => {
                return write!(f, "this calls a function that uses operations which a {} shader lacks", stage.name());
            }
            Self::ValueOfOtherLaunch(value) => return write!(f, "a node with this launch has no '{}'", value.name()),
            Self::OverlappingConstants(name) => {
                return write!(f, "this variable overlaps '{name}' in its constant buffer");
            }
            Self::NeedsModel(what, minor) => return write!(f, "{what} needs shader model 6.{minor} or later"),
            Self::OperationNeedsModel(opcode) => return Self::NeedsModel(opcode.name(), opcode.least_model()).fmt(f),
            Self::NotInDxil(what) => return write!(f, "DXIL has no form of {what}"),
            Self::VerticesNotArray => "a parameter that holds vertices or primitives must be an array",
            Self::StreamsNotPoints => "a geometry shader with several streams can only have 'PointStream's",

            Self::NoTessFactors => "the patch constant function must give all tessellation factors of the domain",
            Self::NoSuchNodeOutput => "'MaxRecordsSharedWith' must name another output of this node",
            Self::TinyPayload => "the payload of 'DispatchMesh' must have at least 4 bytes",
            Self::DispatchMeshNotOnce => "an amplification shader must call 'DispatchMesh' exactly once, on every path",
            Self::MeshCountsNotFirst => {
                "a mesh shader must call 'SetMeshOutputCounts' once, before it writes any output"
            }
            Self::DoubleRemainder => "DXIL has no remainder of 'double'; convert the operands to 'float'",
            Self::UndefinedStore => "this writes a value that was never set to a resource",
            Self::ObjectInBuffer => "a buffer can hold only numbers, and no resources or other objects",
            Self::AtomicTarget => {
                "an atomic operation needs a scalar in a writable resource, a node's record or 'groupshared' memory"
            }
            Self::TexelType => "the elements of a texture or typed buffer must be scalars or vectors",
            Self::SampleOfIntegers => {
                "only textures of floats can be sampled; from shader model 6.7 also integers, without comparison"
            }
            Self::OffsetOutOfRange => "a texture offset must be from -8 to 7",
            Self::OffsetNotConstant => "before shader model 6.7 a texture offset must be a constant; try '[unroll]'",
            Self::ReadOfOutput => "this output cannot be read",
            Self::VariableVertex => "the vertex of 'GetAttributeAtVertex' must be a constant from 0 to 2",
            Self::NarrowNormalized => "'unorm' and 'snorm' texels cannot have a 16-bit type: use 'float'",
            Self::VertexAttributeIsInterpolated => "'GetAttributeAtVertex' needs an input that is 'nointerpolation'",
            Self::EvaluationOfNoInput => {
                "only an interpolated input of a pixel shader, other than its position, can be evaluated"
            }
            Self::StreamOutsideEntry => "a stream must be a parameter of the entry point",
            Self::PartialIndices => "the indices of a primitive must be written all at once",
            Self::BarrierFlagsNotConstant => "the flags of 'Barrier' must be constants",
            Self::BarrierFlags => "'Barrier' has a flag that does not exist",
            Self::CounterBothWays => "a shader cannot both increment and decrement the counter of one buffer",
            Self::NoQuads => "derivatives need quads of threads: 'numthreads' must be (4n, 1, 1), or even in x and y",
            Self::TopologyOfOtherDomain => {
                "the 'isoline' domain gives lines or points, and the others triangles or points"
            }
            Self::MaxTessFactor => "'maxtessfactor' must be from 1 to 64",
            Self::DomainCoordinate => "the 'quad' domain has only two coordinates",
            Self::SecondNodeInput => "a node has at most one input",
            Self::InputOfOtherLaunch => {
                "the input must fit the launch: 'Dispatch...' for broadcasting, 'Group...' or 'Empty...' for coalescing, and 'Thread...' for thread"
            }
            Self::DispatchGrid => {
                "a broadcasting node, and no other, has either 'NodeDispatchGrid', or 'NodeMaxDispatchGrid' and an input with 'SV_DispatchGrid'"
            }
            Self::DispatchGridType => "'SV_DispatchGrid' takes one to three 'uint' or 'uint16_t'",
            Self::EmptyRecord => "a node's record cannot be empty; use 'EmptyNodeInput' or 'EmptyNodeOutput'",
            Self::TrackedInput => "a record with 'NodeTrackRWInputSharing' needs an 'RWDispatchNodeInputRecord'",
            Self::RecordAfterComplete => "these records are used after 'OutputComplete'",
            Self::PastConstantBuffer => "this index is past the end of the constant buffer",
            Self::MisalignedConstant => "an array or a struct must start at the 'x' component of a register",
            Self::UnboundedWithReservation => "-flegacy-resource-reservation allows no unbounded arrays of resources",
            Self::OrderedOutsidePixel => "only a pixel shader can use a rasterizer-ordered view",

            Self::EndlessLoop => "this loop never ends",
        };
        f.write_str(text)
    }
}
