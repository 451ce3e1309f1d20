//! Entry points: their execution modes and their interfaces.

use hlslc_interface::semantic::{SystemValue, split_index};
use hlslc_ir::{Entry, Module, Origin, ResourceId, Space};
use hlslc_lang::{Domain, Object, OutputTopology, Partitioning, Qualifiers, Stage, Topology, Type, TypeKind};

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, ExecutionMode as Mode, ExecutionModel, Op, StorageClass};

use super::Emitter;
use crate::bindings::{Descriptor, is_flattened};
use crate::messages::Message;
use crate::words::{Id, Words, string_words};

/// What is learnt about an entry point while its code is written.
#[derive(Default)]
pub struct EntryState {
    /// None while an exported function is written.
    pub index: Option<usize>,
    interface: Vec<Id>,
    in_interface: FxHashSet<Id>,
    /// Each mode's instruction, and its operands after the function.
    modes: Vec<(Op, Words)>,
    pub shader_record: Option<ResourceId>,
    /// The variables for data that goes to other ray tracing shaders, in the order of their locations.
    pub outgoing: Vec<(StorageClass, Type)>,
}

impl EntryState {
    pub fn add_to_interface(&mut self, variable: Id) {
        if self.in_interface.insert(variable) {
            self.interface.push(variable);
        }
    }

    pub fn add_mode(&mut self, op: Op, words: Words) {
        if !self.modes.iter().any(|(_, known)| *known == words) {
            self.modes.push((op, words));
        }
    }
}

impl Emitter<'_> {
    fn mode(&mut self, mode: Mode, operands: &[u32]) {
        self.entry.add_mode(Op::ExecutionMode, [mode as u32].iter().chain(operands).copied().collect());
    }

    pub(super) fn write_entry(&mut self, index: usize) {
        let entry = &self.module.entries[index];
        self.entry =
            EntryState { index: Some(index), outgoing: std::mem::take(&mut self.entry.outgoing), ..Default::default() };
        self.origin = Origin::at(self.module.functions[entry.main.source].declaration.location);
        self.require_inline(&entry.attributes.requirements);
        let model = self.execution_model(entry.stage);
        self.add_modes(entry);
        let patch_constants =
            entry.patch_constants.as_ref().map(|function| self.write_function(function.function, None));
        let function = self.write_function(entry.main.function, patch_constants);
        self.add_unused_variables(index);

        let name = self.options.entry_name.as_deref().filter(|_| self.module.entries.len() == 1);
        let mut operands = string_words(name.unwrap_or(&self.names[entry.name]));
        operands.extend_from_slice(&self.entry.interface);
        self.out.entry_points.push_parts(Op::EntryPoint as u32, &[model as u32, function], &operands);
        for (op, words) in &self.entry.modes {
            self.out.modes.push_parts(*op as u32, &[function], words);
        }
    }

    /// Outputs and ray payloads are there even if nothing uses them, and flags can keep more.
    fn add_unused_variables(&mut self, index: usize) {
        let (module, options) = (self.module, self.options);
        let keeps_all = self.common.is_unoptimized && !passes_resources(module);
        let keeps_interface = keeps_all || options.preserve_interface;
        for variable in self.stage.list.iter().filter(|variable| variable.entry == index) {
            if variable.is_output || keeps_interface && variable.built_in != Some(BuiltIn::HelperInvocation) {
                self.global_pointer(variable.global);
            }
        }
        for &global in &module.entries[index].main.variables {
            let space = module.globals[global].space;
            if space == Space::RayPayload || keeps_interface && !matches!(space, Space::Input | Space::Output) {
                self.global_pointer(global);
            }
        }
        if !(keeps_all || options.preserve_bindings || options.preserve_interface && self.minor_version() >= 4) {
            return;
        }
        for (id, resource) in module.resources.iter().filter(|&(id, resource)| {
            self.bindings.get(Descriptor::Resource(id)).is_some()
                || keeps_all && resource.declaration.is(Qualifiers::PUSH_CONSTANT)
        }) {
            let count = module.types.flat_length(resource.ty).filter(|_| is_flattened(module, resource, options));
            for element in (0..count.unwrap_or(1)).map(|element| count.map(|_| element)) {
                self.resource_variable(id, element);
                if self.bindings.get(Descriptor::Counter(id)).is_some() {
                    self.counter_variable(id, element);
                }
            }
        }
    }

    fn execution_model(&mut self, stage: Stage) -> ExecutionModel {
        let is_ext = self.options.uses_ext_mesh_shader();
        match stage {
            Stage::Geometry => self.require(Capability::Geometry),
            Stage::Hull | Stage::Domain => self.require(Capability::Tessellation),
            Stage::Mesh | Stage::Amplification => {
                self.require(if is_ext { Capability::MeshShadingEXT } else { Capability::MeshShadingNV })
            }
            Stage::Node => _ = self.error(Message::NoVulkanForm("work graphs")),
            _ if stage.is_ray_tracing() => self.require_ray_tracing(),
            _ => {}
        }
        match stage {
            Stage::Pixel => ExecutionModel::Fragment,
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Hull => ExecutionModel::TessellationControl,
            Stage::Domain => ExecutionModel::TessellationEvaluation,
            Stage::Compute | Stage::Library | Stage::Node => ExecutionModel::GLCompute,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
            Stage::Mesh if is_ext => ExecutionModel::MeshEXT,
            Stage::Mesh => ExecutionModel::MeshNV,
            Stage::Amplification if is_ext => ExecutionModel::TaskEXT,
            Stage::Amplification => ExecutionModel::TaskNV,
        }
    }

    fn add_modes(&mut self, entry: &Entry) {
        match entry.stage {
            Stage::Pixel => self.add_pixel_modes(entry),
            Stage::Geometry => self.add_geometry_modes(entry),
            Stage::Hull | Stage::Domain => self.add_tessellation_modes(entry),
            Stage::Compute | Stage::Amplification | Stage::Mesh => {
                self.mode(Mode::LocalSize, &entry.attributes.threads.unwrap_or([1; 3]));
                (entry.stage == Stage::Mesh).then(|| self.add_mesh_modes(entry));
            }
            _ => {}
        }
        self.add_named_modes(&entry.attributes.execution_modes);
        if self.options.maximal_reconvergence {
            self.require_extension("SPV_KHR_maximal_reconvergence");
            self.mode(Mode::MaximallyReconvergesKHR, &[]);
        }
        let float_controls = [
            (self.common.ieee_strict, Capability::SignedZeroInfNanPreserve, Mode::SignedZeroInfNanPreserve),
            (self.common.keeps_denormals == Some(true), Capability::DenormPreserve, Mode::DenormPreserve),
            (self.common.keeps_denormals == Some(false), Capability::DenormFlushToZero, Mode::DenormFlushToZero),
        ];
        for (_, capability, mode) in float_controls.into_iter().filter(|(applies, ..)| *applies) {
            self.require(capability);
            self.mode(mode, &[32]);
        }
    }

    /// Adds the modes that attributes name, with what they need.
    fn add_named_modes(&mut self, modes: &[u32]) {
        let front = Mode::StencilRefUnchangedFrontAMD as u32..=Mode::StencilRefLessFrontAMD as u32;
        let back = Mode::StencilRefUnchangedBackAMD as u32..=Mode::StencilRefLessBackAMD as u32;
        for (range, what) in
            [(&front, "vk::stencil_ref_*_front attribute"), (&back, "vk::stencil_ref_*_back attribute")]
        {
            if modes.iter().filter(|mode| range.contains(mode)).count() > 1 {
                self.error(Message::ConflictingModes(what));
            }
        }
        for &mode in modes {
            let is_stencil = front.contains(&mode) || back.contains(&mode);
            if is_stencil {
                self.require(Capability::StencilExportEXT);
            }
            if is_stencil || mode == Mode::EarlyAndLateFragmentTestsAMD as u32 {
                self.require_extension("SPV_AMD_shader_early_and_late_fragment_tests");
            } else if mode == Mode::PostDepthCoverage as u32 {
                self.require(Capability::SampleMaskPostDepthCoverage);
            }
            self.entry.add_mode(Op::ExecutionMode, Words::from_elem(mode, 1));
        }
    }

    fn add_pixel_modes(&mut self, entry: &Entry) {
        self.mode(Mode::OriginUpperLeft, &[]);
        if entry.attributes.early_depth_stencil {
            self.mode(Mode::EarlyFragmentTests, &[]);
        }
        if entry.attributes.wave_ops_include_helper_lanes {
            self.add_extension("SPV_KHR_maximal_reconvergence");
            self.require(Capability::QuadControlKHR);
            self.mode(Mode::MaximallyReconvergesKHR, &[]);
            self.mode(Mode::RequireFullQuadsKHR, &[]);
        }
        if let Some(depth) =
            self.entry.index.and_then(|index| self.stage.find_built_in(index, BuiltIn::FragDepth, true))
        {
            self.mode(Mode::DepthReplacing, &[]);
            match SystemValue::from_name(split_index(&depth.semantic).0) {
                Some(SystemValue::DepthGreaterEqual) => self.mode(Mode::DepthGreater, &[]),
                Some(SystemValue::DepthLessEqual) => self.mode(Mode::DepthLess, &[]),
                _ => {}
            }
        }
    }

    fn add_geometry_modes(&mut self, entry: &Entry) {
        self.mode(Mode::OutputVertices, &[entry.attributes.max_vertex_count.unwrap_or(1)]);
        self.mode(Mode::Invocations, &[entry.attributes.instances.unwrap_or(1)]);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for global in entry.main.variables.iter().map(|&global| &self.module.globals[global]) {
            match (self.module.types.kind(global.ty), global.declaration.qualifiers & Qualifiers::PRIMITIVE_KIND) {
                (TypeKind::Object(Object::Stream { topology, .. }), _) => outputs.push(match topology {
                    Topology::Point => Mode::OutputPoints,
                    Topology::Line => Mode::OutputLineStrip,
                    Topology::Triangle => Mode::OutputTriangleStrip,
                }),
                (_, Qualifiers::POINT) => inputs.push(Mode::InputPoints),
                (_, Qualifiers::LINE) => inputs.push(Mode::InputLines),
                (_, Qualifiers::LINE_ADJACENT) => inputs.push(Mode::InputLinesAdjacency),
                (_, Qualifiers::TRIANGLE) => inputs.push(Mode::Triangles),
                (_, Qualifiers::TRIANGLE_ADJACENT) => inputs.push(Mode::InputTrianglesAdjacency),
                _ => {}
            }
        }
        for (mut modes, what) in [(inputs, "kind of input primitive"), (outputs, "kind of output stream")] {
            modes.dedup();
            match modes[..] {
                [mode] => self.mode(mode, &[]),
                [] => {
                    _ = self.error(Message::NoVulkanForm(
                        "a geometry shader without an input primitive or an output stream",
                    ))
                }
                _ => _ = self.error(Message::ConflictingModes(what)),
            }
        }
    }

    fn add_tessellation_modes(&mut self, entry: &Entry) {
        let attributes = &entry.attributes;
        let domain = attributes.domain.map(|domain| match domain {
            Domain::Isoline => Mode::Isolines,
            Domain::Triangle => Mode::Triangles,
            Domain::Quad => Mode::Quads,
        });
        domain.inspect(|&mode| self.mode(mode, &[]));
        if entry.stage == Stage::Domain {
            return;
        }
        match attributes.partitioning {
            Some(Partitioning::Integer) => self.mode(Mode::SpacingEqual, &[]),
            Some(Partitioning::FractionalEven) => self.mode(Mode::SpacingFractionalEven, &[]),
            Some(Partitioning::FractionalOdd) => self.mode(Mode::SpacingFractionalOdd, &[]),
            Some(Partitioning::Pow2) => _ = self.error(Message::NoVulkanForm("the partitioning \"pow2\"")),
            None => {}
        }
        match attributes.output_topology {
            Some(OutputTopology::Point) => self.mode(Mode::PointMode, &[]),
            Some(OutputTopology::TriangleClockwise) => self.mode(Mode::VertexOrderCw, &[]),
            Some(OutputTopology::TriangleCounterClockwise) => self.mode(Mode::VertexOrderCcw, &[]),
            _ => {}
        }
        attributes.output_control_points.inspect(|&count| self.mode(Mode::OutputVertices, &[count]));
    }

    fn add_mesh_modes(&mut self, entry: &Entry) {
        let topology = match entry.attributes.output_topology {
            Some(OutputTopology::Point) => Mode::OutputPoints,
            Some(OutputTopology::Line) => Mode::OutputLinesEXT,
            _ => Mode::OutputTrianglesEXT,
        };
        self.mode(topology, &[]);
        for (qualifier, mode) in
            [(Qualifiers::VERTICES, Mode::OutputVertices), (Qualifiers::INDICES, Mode::OutputPrimitivesEXT)]
        {
            match self.mesh_capacity(qualifier) {
                Some(count) => self.mode(mode, &[count]),
                None => _ = self.error(Message::NoVulkanForm("a mesh shader without 'vertices' and 'indices'")),
            }
        }
    }

    /// The length of the current mesh shader's `vertices` or `indices`.
    pub(super) fn mesh_capacity(&self, output: Qualifiers) -> Option<u32> {
        let variables = &self.module.entries[self.entry.index?].main.variables;
        let array =
            variables.iter().map(|&id| &self.module.globals[id]).find(|global| global.declaration.is(output))?;
        Some(self.module.types.member_count(array.ty))
    }

    /// When all control points are written, the first invocation computes the patch constants.
    pub(super) fn call_patch_function(&mut self, function: Id) {
        let Some(invocation) =
            self.entry.index.and_then(|index| self.stage.find_built_in(index, BuiltIn::InvocationId, false))
        else {
            return;
        };
        let (group, own, no_memory) =
            (self.memory_scope(true), self.u32_id(spirv::Scope::Invocation as u32), self.u32_id(0));
        self.code.push(Op::ControlBarrier, &[group, own, no_memory]);
        let pointer = self.global_pointer(invocation.global);
        let (number, zero) = (self.load(&pointer), self.splat_constant(pointer.ty, 0));
        let is_first = self.emit(Op::IEqual, Type::BOOL, &[number, zero]);
        let (then, merge) = (self.out.new_id(), self.out.new_id());
        self.code.push(Op::SelectionMerge, &[merge, 0]);
        self.code.push(Op::BranchConditional, &[is_first, then, merge]);
        self.begin_block(then);
        self.emit(Op::FunctionCall, Type::VOID, &[function]);
        self.code.push(Op::Branch, &[merge]);
        self.begin_block(merge);
    }

    /// Notes that the code takes derivatives.
    pub(super) fn need_derivatives(&mut self) {
        match self.current_stage() {
            Stage::Pixel | Stage::Library => {}
            Stage::Compute | Stage::Mesh | Stage::Amplification => match self.quad_grouping() {
                Some(grouping) => self.group_quads(grouping),
                None => _ = self.error(Message::DerivativeGroup),
            },
            stage => _ = self.error(Message::WrongStage("an operation that needs derivatives", stage)),
        }
    }

    /// Notes a quad operation, which also works, in the device's own grouping, without the extension for derivatives.
    pub(super) fn prefer_quads(&mut self) {
        if let Some(grouping) = self.quad_grouping().filter(|_| self.options.allows(self.derivatives_extension())) {
            self.group_quads(grouping);
        }
    }

    /// How Direct3D forms quads in the entry point's thread groups.
    fn quad_grouping(&self) -> Option<(Capability, Mode)> {
        match self.module.entries[self.entry.index?].attributes.threads? {
            [x, 1, 1] if x % 4 == 0 => {
                Some((Capability::ComputeDerivativeGroupLinearKHR, Mode::DerivativeGroupLinearKHR))
            }
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => {
                Some((Capability::ComputeDerivativeGroupQuadsKHR, Mode::DerivativeGroupQuadsKHR))
            }
            _ => None,
        }
    }

    fn derivatives_extension(&self) -> &'static str {
        const NVIDIA: &str = "SPV_NV_compute_shader_derivatives";
        if self.options.names(NVIDIA) { NVIDIA } else { "SPV_KHR_compute_shader_derivatives" }
    }

    fn group_quads(&mut self, (capability, mode): (Capability, Mode)) {
        self.require_extension(self.derivatives_extension());
        self.require(capability);
        self.mode(mode, &[]);
    }

    /// Starts the part of a pixel shader that runs in the order of the primitives.
    pub(super) fn begin_interlock(&mut self) {
        let stage = self.current_stage();
        let Some(index) = self.entry.index.filter(|_| stage == Stage::Pixel) else {
            self.error(Message::WrongStage("a rasterizer-ordered view", stage));
            return;
        };
        let has = |built_in| self.stage.find_built_in(index, built_in, false).is_some();
        let (capability, mode) = if has(BuiltIn::ShadingRateKHR) {
            (Capability::FragmentShaderShadingRateInterlockEXT, Mode::ShadingRateInterlockOrderedEXT)
        } else if has(BuiltIn::SampleId) {
            (Capability::FragmentShaderSampleInterlockEXT, Mode::SampleInterlockOrderedEXT)
        } else {
            (Capability::FragmentShaderPixelInterlockEXT, Mode::PixelInterlockOrderedEXT)
        };
        self.require(capability);
        self.mode(mode, &[]);
        self.code.push(Op::BeginInvocationInterlockEXT, &[]);
    }
}

/// At `-Od`, DXC leaves out what is unused only if it must rewrite the code, as it must for a resource in a call.
fn passes_resources(module: &Module) -> bool {
    let mut types = module.functions.values().flat_map(|it| it.parameters.iter().map(|it| it.ty).chain([it.result]));
    types.any(|ty| module.types.contains_resource(ty))
}
