//! Everything that the SPIR-V back end says.

use std::fmt;

use hlslc_interface::semantic::SignaturePoint;
use hlslc_lang::{Operation, Stage};
use hlslc_source::{Diagnostics, Location};
use spirv::Capability;

use crate::{Environment, Slot};

pub enum Message<'a> {
    /// Something that Vulkan has no form for, as a noun phrase.
    NoVulkanForm(&'a str),
    NoVulkanOperation(Operation),
    NeedsEnvironment(&'a str, Environment),
    ExtensionNotAllowed(&'a str),
    WrongStage(&'a str, Stage),
    Undefined(&'a str),
    InstructionTooLong,
    ExportNeedsLinkage,
    NestedTooDeeply(u32),
    MeshCountTooHigh(u32, u32),

    NoSemantic(&'a str),
    UnknownSystemValue(&'a str),
    MisplacedSemantic(&'a str, SignaturePoint),
    DuplicateSemantic(&'a str),
    NotStageData(&'a str),
    StageType(&'a str, &'a str),
    IntegerInterpolation,
    Barycentrics,
    UnknownBuiltIn(&'a str),
    MisplacedBuiltIn(&'a str, SignaturePoint),
    BuiltInWithLocation,
    BuiltInNotStatic,
    BadBlendIndex,
    SomeLocationsMissing(&'a str),
    LocationTaken(u32, &'a str),
    ConflictingModes(&'a str),
    DerivativeGroup,

    NoRegisterBinding(&'a str),
    NeedsBindingFlag(&'a str, &'a str),
    UncombinedSampler(Slot),
    SecondBlock(&'a str),
    Overlap(&'a str, &'a str),
    MisalignedMember(&'a str, u32),
    UnknownImageFormat(&'a str),
    ImageFormatMismatch(&'a str),

    BadAlignment(u32),
    SecondOffset,
    VariableOffset,
    VariableFlattenedIndex,
    NotConstant(&'a str),
    BadInline(&'a str, InlineFault),
}

/// What is wrong with a piece of inline SPIR-V.
#[derive(Clone, Copy)]
pub enum InlineFault {
    Unknown,
    Result,
    EndsBlock,
    Operands,
    Alignment,
    NoSize,
    NoOffsets,
    ResultType(&'static str),
    /// A position from 0, and what must stand there.
    Operand(usize, &'static str),
    Capability(Capability),
}

impl fmt::Display for InlineFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Unknown => write!(f, "is unknown; if it is newer than this compiler, -Vd lets it through"),
            Self::Result => write!(f, "does not give this kind of result"),
            Self::EndsBlock => write!(f, "would end the block"),
            Self::Operands => write!(f, "does not take these operands: check their count, values and vk::ext_literal"),
            Self::Alignment => {
                write!(f, "needs an alignment that is a power of two, and at least the size of each scalar")
            }
            Self::NoSize => write!(f, "has no size, so it cannot be in a buffer: use vk::SpirvType, or make it static"),
            Self::NoOffsets => write!(f, "needs an Offset decoration on each member that it points to"),
            Self::ResultType(wanted) => write!(f, "must give {wanted}"),
            Self::Operand(position, wanted) => write!(f, "needs operand {} to be {wanted}", position + 1),
            Self::Capability(capability) => {
                write!(f, "needs the capability {capability:?}: add [[vk::ext_capability({})]]", capability as u32)
            }
        }
    }
}

impl Message<'_> {
    #[cold]
    pub fn report(self, location: Location, diagnostics: &mut Diagnostics) {
        diagnostics.error(location, self);
    }
}

impl From<Message<'_>> for String {
    fn from(message: Message) -> String {
        message.to_string()
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Message::*;
        match self {
            NoVulkanForm(what) => write!(f, "SPIR-V for Vulkan cannot express {what}"),
            NoVulkanOperation(operation) => match hlslc_lang::intrinsic::of_operation(*operation) {
                Some(intrinsic) => write!(f, "SPIR-V for Vulkan cannot express this use of '{}'", intrinsic.name()),
                None => write!(f, "SPIR-V for Vulkan cannot express this operation ({operation:?})"),
            },
            NeedsEnvironment(what, least) => write!(f, "{what} needs -fspv-target-env={} or later", least.name()),
            ExtensionNotAllowed(name) => write!(f, "this needs an extension; allow it with -fspv-extension={name}"),
            WrongStage(what, stage) => write!(f, "{what} cannot be used in a {} shader", stage.name()),
            Undefined(name) => write!(f, "'{name}' is called but has no definition"),
            ExportNeedsLinkage => {
                write!(f, "Vulkan has no exported functions; for a module to link, use -fspv-target-env=universal1.5")
            }
            InstructionTooLong => write!(f, "a constant, struct or switch exceeds SPIR-V's limit of 65535 words"),

            MeshCountTooHigh(count, most) => write!(f, "this sets a count of {count} for an output array of {most}"),
            NestedTooDeeply(limit) => {
                write!(f, "control flow nests deeper than SPIR-V's limit of {limit}; each 'else if' adds a level")
            }

            NoSemantic(name) => write!(f, "'{name}' passes between stages, so it needs a semantic"),
            UnknownSystemValue(name) => write!(f, "'{name}' is not a system value"),
            MisplacedSemantic(name, point) => write!(f, "'{name}' cannot be {}", point.description()),
            DuplicateSemantic(name) => write!(f, "the semantic '{name}' is used more than once"),
            NotStageData(name) => write!(f, "'{name}' has a type that cannot pass between stages"),
            StageType(name, wanted) => write!(f, "'{name}' must be {wanted}"),
            IntegerInterpolation => write!(f, "integers cannot be interpolated; only 'nointerpolation' is allowed"),
            Barycentrics => write!(
                f,
                "SV_Barycentrics must be interpolated, and be at most two inputs, 0 and 1, one of them 'noperspective'"
            ),
            UnknownBuiltIn(name) => write!(f, "vk::builtin does not know '{name}'"),
            MisplacedBuiltIn(name, point) => write!(f, "the built-in {name} cannot be {}", point.description()),
            BuiltInWithLocation => write!(f, "vk::builtin and vk::location cannot be used together"),
            BuiltInNotStatic => write!(f, "vk::ext_builtin_input and vk::ext_builtin_output are for static variables"),
            BadBlendIndex => write!(f, "vk::index must be 0 or 1, on a pixel shader's output with vk::location(0)"),
            SomeLocationsMissing(name) => write!(f, "'{name}' needs a vk::location, because others beside it have one"),
            LocationTaken(location, other) => write!(f, "location {location} is already taken by '{other}'"),
            ConflictingModes(what) => write!(f, "an entry point can have only one {what}"),
            DerivativeGroup => write!(
                f,
                "derivatives need thread groups made of quads: numthreads(4 * N, 1, 1), or even numbers in X and Y"
            ),

            NoRegisterBinding(name) => write!(f, "'{name}' needs a register, and a -fvk-bind-register for it"),
            NeedsBindingFlag(what, flag) => write!(f, "with -fvk-bind-register, {what} needs {flag}"),
            UncombinedSampler(Slot { set, binding }) => write!(
                f,
                "vk::combinedImageSampler must be on both a texture and a sampler at set {set}, binding {binding}"
            ),
            SecondBlock(what) => write!(f, "an entry point can use only one {what} block"),
            Overlap(name, other) => write!(f, "'{name}' overlaps '{other}': change the offset of one"),
            MisalignedMember(name, alignment) => {
                write!(f, "in this buffer layout, the offset of '{name}' must be a multiple of {alignment}")
            }
            UnknownImageFormat(name) => write!(f, "vk::image_format does not know '{name}'"),
            ImageFormatMismatch(name) => write!(f, "the image format '{name}' does not fit the texel type"),

            BadAlignment(alignment) => write!(f, "an alignment must be a power of two, not {alignment}"),
            SecondOffset => write!(f, "a member of a buffer has an Offset decoration already: set it with vk::offset"),
            VariableOffset => write!(
                f,
                "in Vulkan this offset must be constant: only those of gathers, and of loads from shader model 6.7 on, can vary"
            ),
            VariableFlattenedIndex => {
                write!(f, "with -fspv-flatten-resource-arrays, the index of a resource must be constant")
            }
            NotConstant(what) => write!(f, "{what} must be constant"),
            BadInline(name, fault) => write!(f, "in inline SPIR-V, {name} {fault}"),
        }
    }
}
