//! What a routine needs of the device, the stage and the shader model; and the errors where it cannot have that.

use std::collections::BTreeSet;

use hlslc_ir::{GlobalId, Op, ResourceId, Value};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{NodeLaunch, Stage};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashSet;

use super::Emitter;
use crate::barrier::BarrierNeeds;
use crate::flags::ShaderFlags;
use crate::llvm::TypeId;
use crate::messages::Error;
use crate::opcode::{Class, Opcode, Stages};
use crate::program::{Program, RoutineRole};
use crate::resources::ResourceProperties;
use crate::stage::limit;

#[derive(Clone)]
pub struct Requirements {
    pub flags: ShaderFlags,
    /// The `x` of the first shader model 6.x that can run it, once a library is linked.
    pub least_model: u8,
    /// A bit for each stage that can run it.
    pub stages: u16,
    /// The bytes of `groupshared` memory that it uses.
    pub group_shared_size: u32,
    /// Those that it uses itself, and not through a call.
    pub resources: FxHashSet<ResourceId>,
    /// The positions of the routines that it calls itself.
    pub callees: Vec<usize>,
    group_shared: Vec<GlobalId>,
}

impl Default for Requirements {
    fn default() -> Requirements {
        Requirements {
            flags: ShaderFlags::empty(),
            least_model: 0,
            stages: u16::MAX,
            group_shared_size: 0,
            resources: FxHashSet::default(),
            callees: Vec::new(),
            group_shared: Vec::new(),
        }
    }
}

const MAX_GROUP_SHARED: u32 = 32768;
const MAX_MESH_GROUP_SHARED: u32 = 28672;

/// Where the offsets and the clamp are among the operands of a sample.
const SAMPLE_OFFSETS: std::ops::Range<usize> = 6..9;
const LOAD_OFFSETS: std::ops::Range<usize> = 5..8;

impl Emitter<'_, '_> {
    pub(super) fn require_model(&mut self, what: &'static str, minor: u8) {
        self.requirements.least_model = self.requirements.least_model.max(minor);
        if !self.program.options.has_model(minor) {
            self.refuse(Error::NeedsModel(what, minor), TypeId::I32);
        }
    }

    fn require_stages(&mut self, opcode: Opcode, stages: Stages) {
        let is_for_libraries = matches!(stages, Stages::Any | Stages::Wave | Stages::Quad | Stages::Gradient)
            || stages.set().0 & RAY_STAGES != 0
            || matches!(
                opcode.class(),
                Class::Barrier
                    | Class::BarrierByMemoryType
                    | Class::BarrierByMemoryHandle
                    | Class::BarrierByNodeRecordHandle
            )
            || matches!(opcode, Opcode::WriteSamplerFeedback | Opcode::WriteSamplerFeedbackBias);
        self.requirements.stages &= stages.set().0 | u16::from(is_for_libraries) << Stage::Library as u16;
        match self.stage {
            Some(stage) if !stages.set().contains(stage) => self.refuse(Error::WrongStage(opcode, stage), TypeId::I32),
            None if !is_for_libraries => self.refuse(Error::OnlyInEntry(opcode), TypeId::I32),
            _ => return,
        };
    }

    fn require_group(&mut self) {
        self.requirements.flags |= ShaderFlags::REQUIRES_GROUP;
        let launch = match self.routine.role {
            RoutineRole::Entry(index) => self.module.entries[index].attributes.node.launch,
            _ => None,
        };
        if let Some(stage) =
            self.stage.filter(|stage| !Stages::Group.set().contains(*stage) || launch == Some(NodeLaunch::Thread))
        {
            self.refuse(Error::NeedsGroup(stage), TypeId::I32);
        }
    }

    pub(super) fn require_group_shared(&mut self, global: GlobalId) {
        if !self.requirements.group_shared.contains(&global) {
            self.requirements.group_shared.push(global);
            let flags = self.requirements.flags;
            self.require_group();
            // The flag follows from the instructions that use the memory.
            self.requirements.flags = flags;
        }
    }

    pub(super) fn require_operation(&mut self, opcode: Opcode) {
        use Opcode::*;
        let stages = opcode.stages();
        if stages != Stages::Any {
            self.require_stages(opcode, stages);
        }
        // A linker can rewrite these for an older shader model.
        let is_translated = matches!(
            opcode,
            RawBufferLoad
                | RawBufferStore
                | CreateHandleForLib
                | AnnotateHandle
                | CreateHandleFromBinding
                | QuadVote
                | BarrierByMemoryType
        );
        if !is_translated {
            self.requirements.least_model = self.requirements.least_model.max(opcode.least_model());
        }
        if !self.program.options.has_model(opcode.least_model()) && opcode != CreateHandleForLib {
            self.refuse(Error::OperationNeedsModel(opcode), TypeId::I32);
        }
        if stages == Stages::Gradient && self.stage.is_some_and(|stage| Stages::Group.set().contains(stage)) {
            self.require_model("a derivative or an implicit level of detail outside a pixel shader", 6);
        }
        self.requirements.flags |= match opcode {
            _ if stages == Stages::Gradient => ShaderFlags::USES_DERIVATIVES,
            _ if matches!(stages, Stages::Wave | Stages::Quad) => ShaderFlags::WAVE_OPERATIONS,
            CheckAccessFullyMapped => ShaderFlags::TILED_RESOURCES,
            Msad => ShaderFlags::MSAD,
            Fma => ShaderFlags::DOUBLE_EXTENSIONS,
            InnerCoverage => ShaderFlags::INNER_COVERAGE,
            ViewID => ShaderFlags::VIEW_ID,
            AllocateRayQuery | GeometryIndex => ShaderFlags::RAY_TRACING_1_1,
            AttributeAtVertex => ShaderFlags::BARYCENTRICS,
            TextureStoreSample => ShaderFlags::WRITABLE_MULTISAMPLED | ShaderFlags::ADVANCED_TEXTURE_OPERATIONS,
            SampleCmpLevel | TextureGatherRaw => ShaderFlags::ADVANCED_TEXTURE_OPERATIONS,
            StartVertexLocation | StartInstanceLocation => ShaderFlags::EXTENDED_COMMAND_INFO,
            WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => {
                ShaderFlags::SAMPLER_FEEDBACK
            }
            _ => return,
        };
    }

    fn is_in_library_array(&self, handle: Value) -> bool {
        let is_array = |id| self.module.types.as_array(self.module.resources[id].ty).is_some();
        self.program.options.is_library() && matches!(self.body.op(handle), Op::Handle(id) if is_array(id))
    }

    /// Before shader model 6.6 the validator cannot tell which of a library's arrays a handle comes from.
    fn is_seen_by_validator(&self, handle: Value) -> bool {
        self.program.options.has_model(6) || !self.is_in_library_array(handle)
    }

    pub(super) fn require_for_resource(&mut self, handle: Value, properties: ResourceProperties) {
        if properties.ty.is_writable() && self.is_seen_by_validator(handle) {
            self.requirements.flags |= ShaderFlags::RESOURCES_DO_NOT_ALIAS;
            if properties.kind.is_multisampled() {
                self.requirements.flags |= ShaderFlags::WRITABLE_MULTISAMPLED;
                self.require_model("a writable multisampled texture", 7);
            }
        }
    }

    pub(super) fn require_for_operands(&mut self, opcode: Opcode, overload: TypeId, operands: &[Value]) {
        use Opcode::*;
        let constants = &self.module.constants;
        let mut flags = ShaderFlags::empty();
        let varies = |range: std::ops::Range<usize>| operands[range].iter().any(|offset| offset.is_instruction());
        match opcode {
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                let clamp = operands[operands.len() - 1];
                let is_zero = |clamp| constants.as_scalar(clamp).is_some_and(|clamp| clamp.to_float() == 0.0);
                let clamps = !clamp.is_none() && !constants.is_undefined(clamp) && !is_zero(clamp);
                flags.set(ShaderFlags::TILED_RESOURCES, clamps && self.program.options.has_validator(8));
                flags.set(ShaderFlags::ADVANCED_TEXTURE_OPERATIONS, varies(SAMPLE_OFFSETS));
                // The validator lets the last such sample of a function decide.
                self.requirements
                    .flags
                    .set(ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(opcode, SampleCmpBias | SampleCmpGrad));
            }
            SampleLevel | SampleCmpLevelZero => {
                flags.set(ShaderFlags::ADVANCED_TEXTURE_OPERATIONS, varies(SAMPLE_OFFSETS))
            }
            TextureLoad | BufferLoad => {
                flags.set(ShaderFlags::ADVANCED_TEXTURE_OPERATIONS, opcode == TextureLoad && varies(LOAD_OFFSETS));
                let is_wide_uav = self
                    .properties(operands[0])
                    .is_some_and(|uav| uav.ty.is_writable() && uav.has_several_components());
                flags.set(ShaderFlags::TYPED_UAV_LOAD_FORMATS, is_wide_uav && self.is_seen_by_validator(operands[0]));
            }
            AtomicBinOp | AtomicCompareExchange if overload == TypeId::I64 => {
                self.require_model("a 64-bit atomic operation", 6);
                flags.set(
                    ShaderFlags::ATOMIC64_ON_TYPED,
                    self.properties(operands[0]).is_some_and(|uav| uav.kind.is_typed()),
                );
                // In a library the validator takes an element of an array for one of the heap.
                let is_bound =
                    matches!(self.body.op(operands[0]), Op::Handle(_)) && !self.is_in_library_array(operands[0]);
                flags.set(ShaderFlags::ATOMIC64_ON_HEAP, !is_bound);
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                let number = |index| operands.get(index).and_then(|operand| constants.as_u32(*operand)).unwrap_or(0);
                if let Some(needs) = BarrierNeeds::of(opcode, number(0), number(1)) {
                    self.require_for_barrier(opcode, needs);
                }
            }
            _ => {}
        }
        self.requirements.flags |= flags;
    }

    fn require_for_barrier(&mut self, opcode: Opcode, needs: BarrierNeeds) {
        if !needs.is_valid {
            self.refuse(Error::BarrierFlags, TypeId::I32);
        }
        if needs.is_idle {
            self.requirements.least_model = self.requirements.least_model.max(8);
        }
        if needs.node {
            self.require_model("a barrier on a node's records", 8);
        }
        let errors = self.diagnostics.error_count();
        if needs.group {
            self.require_group();
        }
        if errors == self.diagnostics.error_count() {
            self.require_stages(opcode, needs.stages());
        }
    }

    pub(super) fn finish_requirements(&mut self) {
        let mut flags = self.requirements.flags | ShaderFlags::of_types(&self.symbols.llvm, &self.code);
        if let RoutineRole::Entry(index) = self.routine.role {
            flags |= ShaderFlags::of_signatures(self.program.entry(index));
        }
        self.requirements.flags = flags.finish_function(self.program);
    }
}

const RAY_STAGES: u16 = (2 << Stage::Callable as u16) - (1 << Stage::RayGeneration as u16);

/// Adds to each routine what its callees need, and then what its stage needs.
pub(super) fn spread(program: &Program, all: &mut [Requirements], diagnostics: &mut Diagnostics) {
    // Callees come before their callers among the module's functions.
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|index| program.routines[*index].function);
    for caller in order {
        for callee in all[caller].callees.clone() {
            let Requirements { flags, least_model, stages, group_shared, .. } = all[callee].clone();
            let own = &mut all[caller];
            own.group_shared.extend(group_shared);
            own.group_shared.sort_unstable();
            own.group_shared.dedup();
            if program.options.has_validator(8) {
                (own.flags, own.least_model, own.stages) =
                    (own.flags | flags, own.least_model.max(least_model), own.stages & stages);
            }
        }
    }
    let mut layouts = Layouts::default();
    let mut size = |id: &GlobalId| {
        layouts.extent(&program.module.types, program.module.globals[*id].ty, false, LayoutRule::Natural).size
    };
    for (routine, own) in program.routines.iter().zip(&mut *all) {
        own.group_shared_size = own.group_shared.iter().map(&mut size).fold(0, u32::saturating_add);
        if let RoutineRole::Entry(index) = routine.role {
            let entry = &program.module.entries[index];
            if let Err(error) = own.fit_to_entry(entry, program) {
                diagnostics.error(program.module.functions[entry.main.source].declaration.location, error.to_string());
            }
        }
        own.least_model = own.least_model.max(own.flags.least_model());
    }
    // The validator adds up a whole library's memory, whichever shaders use it.
    let variables: BTreeSet<_> = all.iter().flat_map(|needs| &needs.group_shared).collect();
    let total = variables.iter().copied().map(size).fold(0, u32::saturating_add);
    if let (Err(error), Some(last)) =
        (limit("the size of a library's 'groupshared' memory", total, MAX_GROUP_SHARED), variables.last())
        && !diagnostics.has_errors()
    {
        diagnostics.error(program.module.globals[**last].declaration.location, error.to_string());
    }
}

impl Requirements {
    fn fit_to_entry(&mut self, entry: &hlslc_ir::Entry, program: &Program) -> Result<(), Error> {
        let stage = entry.stage;
        self.stages &= 1 << stage as u16;
        let derivatives = self.flags.contains(ShaderFlags::USES_DERIVATIVES);
        let is_mesh = matches!(stage, Stage::Mesh | Stage::Amplification);
        self.flags.set(ShaderFlags::DERIVATIVES_IN_MESH, derivatives && is_mesh);
        let models = [
            if derivatives && (is_mesh || stage == Stage::Compute) { 6 } else { 0 },
            entry.attributes.wave_size.map_or(0, |size| if size.max > 0 { 8 } else { 6 }),
            stage.least_model().0,
        ];
        if program.options.has_validator(8) {
            self.least_model = models.into_iter().fold(self.least_model, u8::max);
        }
        let [x, y, _] = entry.attributes.threads.unwrap_or([1; 3]);
        let is_one_row = entry.attributes.threads.is_some_and(|threads| threads[1..] == [1, 1]);
        if derivatives
            && Stages::Group.set().contains(stage)
            && !(if is_one_row { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 })
        {
            return Err(Error::NoQuads);
        }
        if self.stages == 0 && program.options.is_library() && !self.callees.is_empty() {
            return Err(Error::CalleeNeedsOtherStage(stage));
        }
        let most = if stage == Stage::Mesh { MAX_MESH_GROUP_SHARED } else { MAX_GROUP_SHARED };
        limit("the size of 'groupshared' memory", self.group_shared_size, most)
    }
}
