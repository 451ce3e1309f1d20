//! Shader flags and feature bits. The validator recomputes them and wants exactly its own, so its rules are kept here
//! even where they are odd.

use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::SignatureKind;
use hlslc_lang::{ResourceClass, Stage};

use crate::llvm::{self, AddressSpace, BinaryOperator, CastOperator, InstructionKind, TypeId};
use crate::program::Program;
use crate::resources::Kind;
use crate::stage::Properties;

macro_rules! shader_flags {
    ($($flag:ident $bit:literal $($feature:literal $description:literal)?;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
            pub struct ShaderFlags: u64 { $(const $flag = 1 << $bit;)* }
        }

        impl ShaderFlags {
            fn plain_features(self) -> u64 {
                0 $($(| u64::from(self.contains(Self::$flag)) << $feature)?)*
            }
        }

        /// What the listing calls a bit of the `SFI0` part.
        pub fn feature_description(bit: u32) -> Option<&'static str> {
            match bit {
                $($($feature => Some($description),)?)*
                MINIMUM_PRECISION_FEATURE => Some("Minimum-precision data types"),
                NATIVE_LOW_PRECISION_FEATURE => Some("Use native low precision"),
                _ => None,
            }
        }
    };
}

const MINIMUM_PRECISION_FEATURE: u32 = 4;
const NATIVE_LOW_PRECISION_FEATURE: u32 = 18;
/// How many UAVs every device can bind.
const BASIC_UAV_COUNT: u32 = 8;

// Each flag's bit in metadata; then its bit in `SFI0`, if it has one, and its description.
shader_flags! {
    DISABLE_OPTIMIZATIONS 0;
    DOUBLES 2 0 "Double-precision floating point";
    EARLY_DEPTH_STENCIL 3;
    RAW_AND_STRUCTURED_BUFFERS 4;
    LOW_PRECISION 5;
    DOUBLE_EXTENSIONS 6 5 "Double-precision extensions for 11.1";
    MSAD 7 6 "Shader extensions for 11.1";
    ALL_RESOURCES_BOUND 8;
    VIEWPORT_AND_TARGET_INDEX 9 13 "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer";
    INNER_COVERAGE 10 10 "PS Inner Coverage";
    STENCIL_REF 11 9 "PS Output Stencil Ref";
    TILED_RESOURCES 12 8 "Tiled resources";
    TYPED_UAV_LOAD_FORMATS 13 11 "Typed UAV Load Additional Formats";
    MANY_UAVS 15 3 "64 UAV slots";
    UAVS_AT_EVERY_STAGE 16 2 "UAVs at every shader stage";
    RASTERIZER_ORDERED_VIEWS 18 12 "Raster Ordered UAVs";
    WAVE_OPERATIONS 19 14 "Wave level operations";
    INT64 20 15 "64-Bit integer";
    VIEW_ID 21 16 "View Instancing";
    BARYCENTRICS 22 17 "Barycentrics";
    NATIVE_LOW_PRECISION 23;
    SHADING_RATE 24 19 "Shading Rate";
    RAY_TRACING_1_1 25 20 "Raytracing tier 1.1 features";
    SAMPLER_FEEDBACK 26 21 "Sampler feedback";
    ATOMIC64_ON_TYPED 27 22 "64-bit Atomics on Typed Resources";
    ATOMIC64_ON_GROUP_SHARED 28 23 "64-bit Atomics on Group Shared";
    DERIVATIVES_IN_MESH 29 24 "Derivatives in mesh and amplification shaders";
    RESOURCE_HEAP 30 25 "Resource descriptor heap indexing";
    SAMPLER_HEAP 31 26 "Sampler descriptor heap indexing";
    ATOMIC64_ON_HEAP 32 28 "64-bit Atomics on Heap Resources";
    RESOURCES_DO_NOT_ALIAS 33;
    ADVANCED_TEXTURE_OPERATIONS 34 29 "Advanced Texture Ops";
    WRITABLE_MULTISAMPLED 35 30 "Writeable MSAA Textures";
    SAMPLE_CMP_GRADIENT_OR_BIAS 37 31 "SampleCmp with gradient or bias";
    EXTENDED_COMMAND_INFO 38 32 "Extended command info";
    USES_DERIVATIVES 39 40 "Derivatives";
    REQUIRES_GROUP 40 41 "Thread groups";
}

impl ShaderFlags {
    /// What only a library's record of a function has.
    const OF_FUNCTIONS: Self = Self::USES_DERIVATIVES.union(Self::REQUIRES_GROUP);

    /// The bits of the `SFI0` part.
    pub fn features(self) -> u64 {
        let bit = if self.contains(Self::NATIVE_LOW_PRECISION) {
            NATIVE_LOW_PRECISION_FEATURE
        } else {
            MINIMUM_PRECISION_FEATURE
        };
        self.plain_features() | u64::from(self.contains(Self::LOW_PRECISION)) << bit
    }

    /// The `x` of the first shader model 6.x that has all these.
    pub fn least_model(self) -> u8 {
        let native_16bit = Self::LOW_PRECISION | Self::NATIVE_LOW_PRECISION;
        let atomics = Self::ATOMIC64_ON_TYPED | Self::ATOMIC64_ON_GROUP_SHARED | Self::ATOMIC64_ON_HEAP;
        match () {
            () if self.intersects(Self::SAMPLE_CMP_GRADIENT_OR_BIAS | Self::EXTENDED_COMMAND_INFO) => 8,
            () if self.intersects(Self::ADVANCED_TEXTURE_OPERATIONS | Self::WRITABLE_MULTISAMPLED) => 7,
            () if self.intersects(atomics | Self::RESOURCE_HEAP | Self::SAMPLER_HEAP) => 6,
            () if self.intersects(Self::RAY_TRACING_1_1 | Self::SAMPLER_FEEDBACK) => 5,
            () if self.contains(Self::SHADING_RATE) => 4,
            () if self.contains(native_16bit) => 2,
            () => self.intersects(Self::VIEW_ID | Self::BARYCENTRICS).into(),
        }
    }

    /// What follows from the types that a body computes with.
    pub fn of_types(module: &llvm::Module, body: &llvm::Body) -> Self {
        let of_type = |ty: TypeId| match ty {
            TypeId::F64 => Self::DOUBLES,
            TypeId::I64 => Self::INT64,
            TypeId::F16 | TypeId::I16 => Self::LOW_PRECISION,
            _ if matches!(module.types[ty], llvm::Type::Pointer(_, AddressSpace::GroupShared)) => Self::REQUIRES_GROUP,
            _ => Self::empty(),
        };
        let by_type: Vec<_> = (0..module.types.all().len() as u32).map(|index| of_type(TypeId(index))).collect();
        let mut flags = Self::empty();
        for instruction in &body.instructions {
            let types = body.value_operands(instruction).map(|operand| module.type_in(body, operand));
            let own = types.fold(by_type[instruction.ty.index()], |own, ty| own | by_type[ty.index()]);
            if own.is_empty() {
                continue;
            }
            flags |= match instruction.kind {
                InstructionKind::ExtractElement | InstructionKind::InsertElement => continue,
                InstructionKind::Call
                    if !module.functions[body.operands(instruction)[0].index()].name.starts_with("dx.op.") =>
                {
                    continue;
                }
                InstructionKind::Binary { operator: BinaryOperator::SDiv, .. }
                | InstructionKind::Cast(
                    CastOperator::UiToFp | CastOperator::SiToFp | CastOperator::FpToUi | CastOperator::FpToSi,
                ) if own.contains(Self::DOUBLES) => own | Self::DOUBLE_EXTENSIONS,
                InstructionKind::Atomic(_) | InstructionKind::CompareExchange if own.contains(Self::INT64) => {
                    own | Self::ATOMIC64_ON_GROUP_SHARED
                }
                _ => own,
            };
        }
        flags
    }

    /// What follows from an entry point's signatures.
    pub fn of_signatures(Properties { entry, interface }: Properties) -> Self {
        use SignatureKind::{Input, Output};
        let has = |kind, value| interface.signatures.has(kind, value);
        let has_index =
            |kind| has(kind, SystemValue::ViewportArrayIndex) || has(kind, SystemValue::RenderTargetArrayIndex);
        let mut flags = Self::empty();
        flags.set(
            Self::VIEWPORT_AND_TARGET_INDEX,
            has_index(Input) && matches!(entry.stage, Stage::Geometry | Stage::Hull | Stage::Domain)
                || has_index(Output) && matches!(entry.stage, Stage::Vertex | Stage::Hull | Stage::Domain),
        );
        flags.set(Self::SHADING_RATE, has(Input, SystemValue::ShadingRate) || has(Output, SystemValue::ShadingRate));
        flags.set(Self::BARYCENTRICS, has(Input, SystemValue::Barycentrics));
        flags.set(Self::STENCIL_REF, has(Output, SystemValue::StencilRef));
        flags
    }

    /// Adds what the options say, and drops what the validator does not know.
    pub fn finish_function(mut self, program: &Program) -> Self {
        let options = program.options;
        self.set(Self::NATIVE_LOW_PRECISION, options.native_16bit);
        self.set(Self::DISABLE_OPTIMIZATIONS, options.optimizations_disabled);
        self.set(Self::ALL_RESOURCES_BOUND, options.all_resources_bound);
        if !options.has_validator(8) {
            self -= Self::OF_FUNCTIONS;
            let mut uavs = program.resources.of_class(ResourceClass::Uav).peekable();
            self.set(Self::RESOURCES_DO_NOT_ALIAS, uavs.peek().is_some());
            if uavs.any(|uav| uav.properties.kind.is_multisampled()) {
                self |= Self::WRITABLE_MULTISAMPLED;
            }
        }
        for (flag, is_known) in [
            (Self::RESOURCES_DO_NOT_ALIAS, options.has_model(7) && !options.resources_may_alias),
            (Self::BARYCENTRICS, options.has_validator(6)),
            (Self::SAMPLER_FEEDBACK, options.has_validator(9)),
        ] {
            self.set(flag, is_known && self.contains(flag));
        }
        self
    }

    /// The module's flags, from the union of its functions'.
    pub fn finish_module(mut self, program: &Program) -> Self {
        let Program { options, resources, .. } = program;
        let uavs = || resources.of_class(ResourceClass::Uav);
        let slots = uavs().map(|uav| if options.has_validator(6) { uav.binding.count.unwrap_or(u32::MAX) } else { 1 });
        self.set(Self::MANY_UAVS, slots.fold(0, u32::saturating_add) > BASIC_UAV_COUNT);
        self.set(Self::RASTERIZER_ORDERED_VIEWS, uavs().any(|uav| uav.properties.is_rasterizer_ordered()));
        let is_raw = |kind| matches!(kind, Kind::RawBuffer | Kind::StructuredBuffer);
        self.set(
            Self::RAW_AND_STRUCTURED_BUFFERS,
            resources.all.iter().any(|resource| is_raw(resource.properties.kind)),
        );
        let is_unusual_stage = match options.profile.stage {
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
            Stage::Compute | Stage::Pixel => false,
            _ => !options.has_validator(8),
        };
        self.set(Self::UAVS_AT_EVERY_STAGE, is_unusual_stage && uavs().next().is_some());
        self - Self::OF_FUNCTIONS
    }
}
