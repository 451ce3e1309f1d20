//! The `-fspv-*` and `-fvk-*` flags, as typed values.

use hlslc_lang::ResourceClass;

/// How to write SPIR-V.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub environment: Environment,
    /// The extensions that may be used, or `KHR` for all of Khronos's. With none listed, all may be.
    pub extensions: Vec<String>,
    /// The entry point's name in the module, if it is not the function's.
    pub entry_name: Option<String>,
    pub layout: BufferLayout,
    pub shifts: Vec<Shift>,
    /// Applies the shifts also to resources without a `register`.
    pub shift_automatic_bindings: bool,
    pub register_bindings: Vec<RegisterBinding>,
    pub globals_slot: Option<Slot>,
    pub resource_heap_slot: Option<Slot>,
    pub sampler_heap_slot: Option<Slot>,
    pub counter_heap_slot: Option<Slot>,
    /// Gives locations to stage variables in the order of their semantics, not of their declarations.
    pub alphabetical_locations: bool,
    pub invert_y: bool,
    /// Makes `SV_Position.w` in a pixel shader the reciprocal of Vulkan's, as in Direct3D.
    pub direct3d_position_w: bool,
    /// Makes `SV_InstanceID` count from 0 whatever the first instance is.
    pub subtract_base_instance: bool,
    pub subtract_base_vertex: bool,
    /// Adds semantics, HLSL type names and the links to counters.
    pub reflect: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    pub flatten_resource_arrays: bool,
    pub unknown_image_format: bool,
    /// Reads matrices from raw buffers row by row.
    pub legacy_buffer_matrix_order: bool,
    pub vulkan_memory_model: bool,
    pub maximal_reconvergence: bool,
    /// `-Vd`: writes inline SPIR-V without checking it.
    pub trusts_inline: bool,
    pub debug: DebugInfo,
}

/// The argument of `-fspv-target-env`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Environment {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Universal1_5,
    Vulkan1_3,
}

impl Environment {
    pub const NAMES: [(&str, Environment); 6] = [
        ("vulkan1.0", Environment::Vulkan1_0),
        ("vulkan1.1", Environment::Vulkan1_1),
        ("vulkan1.1spirv1.4", Environment::Vulkan1_1Spirv1_4),
        ("vulkan1.2", Environment::Vulkan1_2),
        ("universal1.5", Environment::Universal1_5),
        ("vulkan1.3", Environment::Vulkan1_3),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// The `N` of SPIR-V 1.N.
    pub fn minor_version(self) -> u32 {
        match self {
            Environment::Vulkan1_0 => 0,
            Environment::Vulkan1_1 => 3,
            Environment::Vulkan1_1Spirv1_4 => 4,
            Environment::Vulkan1_2 | Environment::Universal1_5 => 5,
            Environment::Vulkan1_3 => 6,
        }
    }
}

/// The family of rules that places the members of buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferLayout {
    /// `std140` and `std430`, with vectors aligned only to their elements.
    #[default]
    Relaxed,
    DirectX,
    OpenGl,
    Scalar,
}

/// A place in the descriptor sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// `-fvk-t-shift` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    pub class: ResourceClass,
    pub amount: i32,
    /// None for all spaces.
    pub space: Option<u32>,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBinding {
    pub register: (char, u32),
    pub space: u32,
    pub slot: Slot,
}

/// What `-fspv-debug` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DebugInfo {
    /// The paths of the files, in `OpSource`.
    pub files: bool,
    /// Their text.
    pub source: bool,
    pub lines: bool,
    /// Functions and lines in `NonSemantic.Shader.DebugInfo.100`.
    pub non_semantic: bool,
}

/// The extensions that `-fspv-extension` can name, without `SPV_`.
const KNOWN_EXTENSIONS: &str = "KHR_16bit_storage KHR_device_group KHR_fragment_shading_rate KHR_non_semantic_info \
    KHR_multiview KHR_shader_draw_parameters KHR_post_depth_coverage KHR_ray_tracing KHR_shader_clock KHR_ray_query \
    KHR_physical_storage_buffer KHR_vulkan_memory_model KHR_compute_shader_derivatives KHR_float_controls \
    KHR_fragment_shader_barycentric KHR_maximal_reconvergence KHR_quad_control KHR_untyped_pointers \
    EXT_demote_to_helper_invocation EXT_descriptor_heap EXT_descriptor_indexing EXT_fragment_fully_covered \
    EXT_fragment_invocation_density EXT_fragment_shader_interlock EXT_mesh_shader EXT_shader_stencil_export \
    EXT_shader_viewport_index_layer EXT_shader_image_int64 AMD_gpu_shader_half_float \
    AMD_shader_early_and_late_fragment_tests GOOGLE_hlsl_functionality1 GOOGLE_user_type NV_ray_tracing \
    NV_mesh_shader NV_compute_shader_derivatives NV_shader_subgroup_partitioned";

/// Whether `-fspv-extension` accepts a name.
pub fn is_known_extension(name: &str) -> bool {
    let is_listed = |short| KNOWN_EXTENSIONS.split_ascii_whitespace().any(|known| known == short);
    name.eq_ignore_ascii_case("KHR") || name.strip_prefix("SPV_").is_some_and(is_listed)
}

impl Options {
    /// Whether the module may use an extension, given with its `SPV_`.
    pub(crate) fn allows(&self, extension: &str) -> bool {
        self.extensions.is_empty() || self.names(extension)
    }

    /// Whether an extension is asked for by name.
    pub(crate) fn names(&self, extension: &str) -> bool {
        let covers =
            |name: &String| name == extension || name.eq_ignore_ascii_case("KHR") && extension.starts_with("SPV_KHR_");
        self.extensions.iter().any(covers)
    }

    /// Whether mesh shaders use Khronos's extension, and not NVIDIA's.
    pub(crate) fn uses_ext_mesh_shader(&self) -> bool {
        self.names("SPV_EXT_mesh_shader") || self.extensions.is_empty() && self.environment.minor_version() >= 4
    }

    pub(crate) fn uses_nv_ray_tracing(&self) -> bool {
        self.names("SPV_NV_ray_tracing")
    }
}
