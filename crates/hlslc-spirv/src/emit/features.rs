//! Capabilities, and the extensions and Vulkan versions that they need.

use hlslc_lang::InlineRequirements;
use spirv::{AddressingModel, Capability, MemoryModel, Op};

use super::Emitter;
use crate::Environment;
use crate::messages::Message;

#[derive(Default)]
pub struct Features {
    capabilities: Vec<u32>,
    extensions: Vec<String>,
}

impl Features {
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter().copied().filter_map(Capability::from_u32)
    }
}

const NEVER: u32 = u32::MAX;

/// The extension that has a capability, and the minor version of SPIR-V from which the core has it.
fn extension_of(capability: Capability) -> Option<(&'static str, u32)> {
    use Capability::*;
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve => ("SPV_KHR_float_controls", 4),
        ShaderNonUniform | RuntimeDescriptorArray => ("SPV_EXT_descriptor_indexing", 5),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        DotProduct | DotProductInput4x8BitPacked => ("SPV_KHR_integer_dot_product", 6),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", NEVER),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", NEVER),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", NEVER)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        MeshShadingNV => ("SPV_NV_mesh_shader", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayTracingNV => ("SPV_NV_ray_tracing", NEVER),
        _ => return None,
    })
}

/// What a capability is for, and the first environment that can have it.
fn least_environment(capability: Capability) -> Option<(&'static str, Environment)> {
    match capability {
        Capability::GroupNonUniform
        | Capability::GroupNonUniformVote
        | Capability::GroupNonUniformArithmetic
        | Capability::GroupNonUniformBallot
        | Capability::GroupNonUniformShuffle
        | Capability::GroupNonUniformQuad
        | Capability::GroupNonUniformPartitionedEXT => Some(("a wave operation", Environment::Vulkan1_1)),
        Capability::RayTracingKHR => Some(("ray tracing", Environment::Vulkan1_1Spirv1_4)),
        Capability::MeshShadingEXT => Some(("SPV_EXT_mesh_shader", Environment::Vulkan1_1Spirv1_4)),
        _ => None,
    }
}

impl Emitter<'_> {
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.features.capabilities.contains(&(capability as u32))
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if self.has(capability) {
            return;
        }
        self.features.capabilities.push(capability as u32);
        if let Some((what, least)) =
            least_environment(capability).filter(|&(_, least)| self.options.environment < least)
        {
            self.error(Message::NeedsEnvironment(what, least));
        }
        if let Some((extension, _)) = extension_of(capability).filter(|&(_, core)| self.minor_version() < core) {
            self.require_extension(extension);
        }
    }

    pub(super) fn require_extension(&mut self, name: &str) {
        if !self.options.allows(name) {
            self.error(Message::ExtensionNotAllowed(name));
        }
        self.add_extension(name);
    }

    /// Adds an extension that the source or a flag asks for, whatever `-fspv-extension` says.
    pub(super) fn add_extension(&mut self, name: &str) {
        if !self.features.extensions.iter().any(|known| known == name) {
            self.features.extensions.push(name.to_owned());
        }
    }

    /// Adds a capability that the source or a flag asks for, with its extension if that is known.
    pub(super) fn add_capability(&mut self, capability: u32) {
        if !self.features.capabilities.contains(&capability) {
            self.features.capabilities.push(capability);
        }
        match Capability::from_u32(capability).and_then(extension_of) {
            Some((extension, core)) if self.minor_version() < core => self.add_extension(extension),
            _ => {}
        }
    }

    pub(super) fn require_inline(&mut self, requirements: &InlineRequirements) {
        // These come with the types that need them, if the module has any.
        let widths = [Capability::Int8, Capability::Int16, Capability::Int64, Capability::Float16, Capability::Float64]
            .map(|it| it as u32);
        for &capability in requirements.capabilities.iter().filter(|capability| !widths.contains(capability)) {
            if !self.features.capabilities.contains(&capability) {
                self.check_capability(capability);
            }
            self.add_capability(capability);
        }
        requirements.extensions.iter().for_each(|name| self.add_extension(name));
    }

    pub(super) fn write_requirements(&mut self) {
        if self.options.vulkan_memory_model {
            self.add_capability(Capability::VulkanMemoryModel as u32);
        }
        for &capability in &self.features.capabilities {
            self.out.requirements.push(Op::Capability, &[capability]);
        }
        for extension in &self.features.extensions {
            self.out.requirements.push_text(Op::Extension, &[], extension);
        }
        let has_addresses = self.has(Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let model = if self.has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        self.out.memory_model.push(Op::MemoryModel, &[addressing as u32, model as u32]);
    }
}
