//! The flags. A row serves the command, `--help` and the libraries alike.

use super::values::{self, choice, number, slot};
use super::{Action, CommandLine};
use crate::spirv::{BufferLayout, Environment};
use crate::{Denormals, DiagnosticFormat, FlowControl, LanguageVersion, Linkage, ResourceClass, Target};

/// A flag's values, in order; the places that it does not use are meaningless.
pub type Values<'a> = [&'a str; 4];
pub type Applied = Result<(), String>;

pub struct Flag {
    pub names: &'static [&'static str],
    /// A bit for the first byte of each name, modulo 64.
    pub initials: u64,
    pub form: Form,
    /// A word for each value.
    pub values: &'static str,
    pub help: &'static str,
    pub apply: fn(&mut CommandLine, Values) -> Applied,
}

impl Flag {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }
}

/// Where a flag's values stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// In the next arguments, if it has any. A single value can also follow `=`.
    Separate,
    /// In the same argument.
    Joined,
    JoinedOrSeparate,
}

/// Rows of the form `Form "name" | "alias", "VALUES", "help", |line, values| effect;`.
macro_rules! flags {
    ($($form:ident $($name:literal)|+, $values:literal, $help:literal, |$line:pat_param, $given:pat_param| $effect:expr;)*) => {
        &[$(Flag {
            names: &[$($name),+],
            initials: 0 $(| 1 << ($name.as_bytes()[0] % 64))+,
            form: Form::$form,
            values: $values,
            help: $help,
            apply: |$line, $given| {
                $effect;
                Ok(())
            },
        },)*]
    };
}

pub static GROUPS: &[(&str, &[Flag])] = &[
    ("What to compile", INPUT),
    ("Outputs", OUTPUT),
    ("Language", LANGUAGE),
    ("Diagnostics", DIAGNOSTICS),
    ("Code", CODE),
    ("DXIL", DXIL),
    ("SPIR-V", SPIRV),
    ("Accepted, and without effect here", NO_EFFECT),
];

const INPUT: &[Flag] = flags! {
    JoinedOrSeparate "T", "PROFILE", "Stage and shader model, such as ps_6_6, lib_6_3 or rootsig_1_1", |c, v| values::profile(c, v)?;
    JoinedOrSeparate "E", "NAME", "Entry point (default: main)", |c, v| c.options.entry = v[0].into();
    JoinedOrSeparate "D", "NAME[=VALUE]", "Define a macro", |c, v| values::define(c, v)?;
    JoinedOrSeparate "I", "FOLDER", "Look for includes in a folder", |c, v| c.options.include_folders.push(v[0].into());
    Separate "include", "FILE", "Include a file before the first line", |c, v| c.options.forced_includes.push(v[0].into());
    Separate "help" | "?", "", "Print this text", |c, _| c.action = Action::Help;
    Separate "version", "", "Print the version", |c, _| c.action = Action::Version;
};

const OUTPUT: &[Flag] = flags! {
    JoinedOrSeparate "Fo", "FILE", "Write the object", |c, v| c.outputs.object = Some(v[0].into());
    JoinedOrSeparate "Fc", "FILE", "Write the listing (printed if no output is named)", |c, v| c.outputs.listing = Some(v[0].into());
    JoinedOrSeparate "Fh", "FILE", "Write the object as a C array", |c, v| c.outputs.header = Some(v[0].into());
    JoinedOrSeparate "Vn", "NAME", "Name of that array (default: g_ and the entry point)", |c, v| c.outputs.header_variable = Some(v[0].into());
    JoinedOrSeparate "Fe", "FILE", "Write errors and warnings", |c, v| c.outputs.diagnostics = Some(v[0].into());
    Separate "Frs", "FILE", "Write the root signature", |c, v| c.outputs.root_signature = Some(v[0].into());
    Separate "Fre", "FILE", "Write DXC's reflection blob", |c, v| c.outputs.reflection_blob = Some(v[0].into());
    Separate "reflect-json", "FILE", "Write resources and signatures as JSON, for either target", |c, v| c.outputs.reflection_json = Some(v[0].into());
    JoinedOrSeparate "Fd", "FILE", "Write the PDB; in FOLDER/ it is named by the shader's hash", |c, v| c.options.dxil.pdb_path = Some(v[0].into());
    Separate "dumpbin", "", "Read an object in place of a source, and list it", |c, _| c.action = Action::Inspect;
    Separate "P", "", "Only preprocess, to -Fi or standard output", |c, _| c.action = Action::Preprocess;
    JoinedOrSeparate "Fi", "FILE", "Write the result of -P", |c, v| c.outputs.preprocessed = Some(v[0].into());
    Separate "M", "", "Only list the files read, as a rule for Make or Ninja", |c, _| c.action = Action::ListDependencies;
    Separate "MD", "", "Compile, and write that rule to a .d file", |c, _| c.outputs.wants_dependencies = true;
    JoinedOrSeparate "MF", "FILE", "Write that rule to this file", |c, v| c.outputs.dependencies = Some(v[0].into());
    Separate "Vi" | "H", "", "Print the path of each included file", |c, _| c.show_includes = true;
    Separate "ftime-report", "", "Print the time that each stage took", |c, _| c.options.time_report = true;
};

const VERSIONS: [(&str, LanguageVersion); 5] = [
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::V202x),
];

const LANGUAGE: &[Flag] = flags! {
    JoinedOrSeparate "HV", "YEAR", "HLSL 2016, 2017, 2018, 2021 (default) or 202x", |c, v| (c.options.language, c.has_language) = (choice(v[0], &VERSIONS)?, true);
    Separate "enable-16bit-types", "", "Make half and min16* true 16-bit types", |c, _| c.options.enable_16bit_types = true;
    Separate "Zpr", "", "Store matrices row by row", |c, _| c.options.row_major = true;
    Separate "Zpc", "", "Store matrices column by column (default)", |c, _| c.options.row_major = false;
    Separate "Gec", "", "Accept Direct3D 9 habits; implies -HV 2016", |c, _| c.options.backward_compatible = true;
    Separate "Ges", "", "Strict mode", |c, _| c.options.strict = true;
    Separate "enable-payload-qualifiers", "", "Use payload access qualifiers (default from 6.7)", |c, _| c.options.payload_qualifiers = Some(true);
    Separate "disable-payload-qualifiers", "", "Ignore payload access qualifiers", |c, _| c.options.payload_qualifiers = Some(false);
    Separate "ignore-line-directives", "", "Ignore #line", |c, _| c.options.ignore_line_directives = true;
    Separate "flegacy-macro-expansion", "", "Expand the operands of ## first, as FXC does", |c, _| c.options.legacy_macro_expansion = true;
};

const FORMATS: [(&str, DiagnosticFormat); 3] =
    [("clang", DiagnosticFormat::Clang), ("msvc", DiagnosticFormat::Msvc), ("json", DiagnosticFormat::Json)];

const DIAGNOSTICS: &[Flag] = flags! {
    Separate "fcheck-unused", "", "Also check unused functions of included files", |c, _| c.options.check_unused = true;
    Separate "WX", "", "Make warnings errors", |c, _| c.options.warnings.as_errors = true;
    Separate "no-warnings" | "w", "", "Show no warnings", |c, _| c.options.warnings.ignore_all = true;
    Joined "W", "[no-|error=|no-error=]NAME", "Show or hide a warning, or make it an error", |c, v| values::warning(c, v)?;
    Joined "fdiagnostics-format=", "FORMAT", "clang (default), msvc or json", |c, v| c.diagnostic_format = choice(v[0], &FORMATS)?;
    Separate "fcolor-diagnostics" | "fdiagnostics-color", "", "Always use colour", |c, _| c.color = Some(true);
    Separate "fno-color-diagnostics" | "fno-diagnostics-color", "", "Never use colour", |c, _| c.color = Some(false);
};

const DENORMALS: [(&str, Denormals); 3] =
    [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
const LINKAGES: [(&str, Linkage); 2] = [("internal", Linkage::Internal), ("external", Linkage::External)];

const CODE: &[Flag] = flags! {
    Separate "O3" | "O2" | "O1", "", "Optimise (default)", |c, _| c.options.optimize = true;
    Separate "Od" | "O0", "", "Optimise only as far as a valid object needs", |c, _| c.options.optimize = false;
    Separate "Gis", "", "Keep to IEEE arithmetic, as if all were precise", |c, _| c.options.ieee_strict = true;
    Separate "ffinite-math-only", "", "Assume that no number is infinite or NaN", |c, _| c.options.finite_math_only = true;
    Separate "fno-finite-math-only", "", "Do not assume that (default)", |c, _| c.options.finite_math_only = false;
    Separate "Gfa", "", "Mark branches to be flattened", |c, _| c.options.flow_control = Some(FlowControl::Avoid);
    Separate "Gfp", "", "Mark branches to be kept", |c, _| c.options.flow_control = Some(FlowControl::Prefer);
    JoinedOrSeparate "denorm", "MODE", "32-bit denormals: any (default), preserve or ftz", |c, v| c.options.denormals = choice(v[0], &DENORMALS)?;
    Separate "precise-output", "SEMANTIC", "Make an output precise", |c, v| c.options.precise_outputs.push(v[0].into());
    Separate "auto-binding-space", "SPACE", "Space or set of resources without one", |c, v| c.options.auto_binding_space = Some(number(v[0])?);
    Separate "Zi", "", "Add debug information", |c, _| c.options.debug_info = true;
    Separate "exports", "LIST", "Export only these: NAME[,NAME...][=FUNCTION][;...]", |c, v| c.options.exports.push(v[0].into());
    Separate "export-shaders-only", "", "Export only a library's entry points", |c, _| c.options.export_shaders_only = true;
    Separate "default-linkage", "LINKAGE", "Of functions without export: internal or external", |c, v| c.options.default_linkage = Some(choice(v[0], &LINKAGES)?);
};

const DXIL: &[Flag] = flags! {
    Separate "validator-version", "VERSION", "Write the container for this validator (default: 1.8)", |c, v| values::validator_version(c, v)?;
    Separate "pack-optimized" | "pack_optimized", "", "Pack signatures tightly", |c, _| c.options.dxil.pack_optimized = true;
    Separate "pack-prefix-stable" | "pack_prefix_stable", "", "Pack signatures in order (default)", |c, _| c.options.dxil.pack_optimized = false;
    Separate "all-resources-bound" | "all_resources_bound", "", "Promise that every resource is bound", |c, _| c.options.dxil.all_resources_bound = true;
    Separate "res-may-alias" | "res_may_alias", "", "Assume that UAVs and SRVs may overlap", |c, _| c.options.dxil.resources_may_alias = true;
    Separate "flegacy-resource-reservation", "", "Let unused resources keep their registers", |c, _| c.options.dxil.legacy_resource_reservation = true;
    Separate "rootsig-define", "MACRO", "Take the root signature from a macro", |c, v| c.options.dxil.root_signature_macro = Some(v[0].into());
    JoinedOrSeparate "force-rootsig-ver" | "force_rootsig_ver", "VERSION", "rootsig_1_0 or rootsig_1_1 (default)", |c, v| c.options.dxil.root_signature_version = values::root_signature_version(v[0])?;
    Separate "Qstrip_reflect", "", "Leave out the reflection data", |c, _| c.options.dxil.strip_reflection = true;
    Separate "Qkeep_reflect_in_dxil", "", "Keep reflection data in the program too", |c, _| c.options.dxil.keep_reflection_in_dxil = true;
    Separate "Qstrip_reflect_from_dxil", "", "Do not (default)", |c, _| c.options.dxil.keep_reflection_in_dxil = false;
    Separate "Qstrip_rootsignature", "", "Leave out the root signature", |c, _| c.options.dxil.strip_root_signature = true;
    Separate "Qembed_debug", "", "Put debug information in the container", |c, _| c.options.dxil.embed_debug = true;
    Separate "Qstrip_debug", "", "Leave it out", |c, _| c.options.dxil.strip_debug = true;
    Separate "Zs", "", "Make debug information for the PDB only", |c, _| (c.options.debug_info, c.options.dxil.strip_debug) = (true, true);
    Separate "Zss", "", "Hash the source as well as the program", |c, _| c.options.dxil.hash_source = true;
    Separate "Zsb", "", "Hash only the program (default)", |c, _| c.options.dxil.hash_source = false;
};

const SPIRV: &[Flag] = flags! {
    Separate "spirv", "", "Write SPIR-V for Vulkan", |c, _| c.options.target = Target::Spirv;
    Joined "fspv-target-env=", "NAME", "vulkan1.0 (default) to vulkan1.3, vulkan1.1spirv1.4, universal1.5", |c, v| c.options.spirv.environment = choice(v[0], &Environment::NAMES)?;
    Joined "fspv-extension=", "NAME", "Allow only the extensions named; KHR names all of Khronos's", |c, v| values::extension(c, v)?;
    Joined "fspv-entrypoint-name=", "NAME", "Name of the entry point in the module", |c, v| c.options.spirv.entry_name = Some(v[0].into());
    Joined "fspv-debug=", "KIND", "file, source, line, vulkan or vulkan-with-source", |c, v| values::spirv_debug(c, v)?;
    Separate "fspv-reflect", "", "Add semantics, HLSL type names and links to counters", |c, _| c.options.spirv.reflect = true;
    Separate "fspv-preserve-bindings", "", "Keep unused resources", |c, _| c.options.spirv.preserve_bindings = true;
    Separate "fspv-preserve-interface", "", "Keep unused inputs and outputs", |c, _| c.options.spirv.preserve_interface = true;
    Separate "fspv-flatten-resource-arrays", "", "Give each element of a resource array a binding", |c, _| c.options.spirv.flatten_resource_arrays = true;
    Separate "fspv-use-unknown-image-format", "", "Do not infer the formats of storage images", |c, _| c.options.spirv.unknown_image_format = true;
    Separate "fspv-use-legacy-buffer-matrix-order", "", "Read matrices from raw buffers row by row", |c, _| c.options.spirv.legacy_buffer_matrix_order = true;
    Separate "fspv-use-vulkan-memory-model", "", "Use the Vulkan memory model", |c, _| c.options.spirv.vulkan_memory_model = true;
    Separate "fspv-enable-maximal-reconvergence", "", "Ask for maximal reconvergence", |c, _| c.options.spirv.maximal_reconvergence = true;
    Separate "fvk-use-dx-layout", "", "Lay buffers out as Direct3D does", |c, _| c.options.spirv.layout = BufferLayout::DirectX;
    Separate "fvk-use-gl-layout", "", "Lay buffers out by std140 and std430", |c, _| c.options.spirv.layout = BufferLayout::OpenGl;
    Separate "fvk-use-scalar-layout", "", "Lay buffers out as C does", |c, _| c.options.spirv.layout = BufferLayout::Scalar;
    Separate "fvk-b-shift", "SHIFT SPACE", "Add to the bindings of b registers in a space, or in all", |c, v| values::shift(c, ResourceClass::Cbv, v)?;
    Separate "fvk-t-shift", "SHIFT SPACE", "The same for t registers", |c, v| values::shift(c, ResourceClass::Srv, v)?;
    Separate "fvk-s-shift", "SHIFT SPACE", "The same for s registers", |c, v| values::shift(c, ResourceClass::Sampler, v)?;
    Separate "fvk-u-shift", "SHIFT SPACE", "The same for u registers", |c, v| values::shift(c, ResourceClass::Uav, v)?;
    Separate "fvk-auto-shift-bindings", "", "Also shift resources without a register", |c, _| c.options.spirv.shift_automatic_bindings = true;
    Separate "fvk-bind-register" | "vkbr", "REGISTER SPACE BINDING SET", "Bind a register", |c, v| values::register_binding(c, v)?;
    Separate "fvk-bind-globals", "BINDING SET", "Bind $Globals", |c, v| c.options.spirv.globals_slot = Some(slot(v[0], v[1])?);
    Separate "fvk-bind-resource-heap", "BINDING SET", "Bind ResourceDescriptorHeap", |c, v| c.options.spirv.resource_heap_slot = Some(slot(v[0], v[1])?);
    Separate "fvk-bind-sampler-heap", "BINDING SET", "Bind SamplerDescriptorHeap", |c, v| c.options.spirv.sampler_heap_slot = Some(slot(v[0], v[1])?);
    Separate "fvk-bind-counter-heap", "BINDING SET", "Bind the counters of the heap's buffers", |c, v| c.options.spirv.counter_heap_slot = Some(slot(v[0], v[1])?);
    Joined "fvk-stage-io-order=", "ORDER", "Order of locations: decl (default) or alpha", |c, v| c.options.spirv.alphabetical_locations = choice(v[0], &[("decl", false), ("alpha", true)])?;
    Separate "fvk-invert-y", "", "Negate SV_Position.y before the rasteriser", |c, _| c.options.spirv.invert_y = true;
    Separate "fvk-use-dx-position-w", "", "Give SV_Position.w in pixel shaders as Direct3D does", |c, _| c.options.spirv.direct3d_position_w = true;
    Separate "fvk-support-nonzero-base-instance", "", "Count SV_InstanceID from 0 in every draw", |c, _| c.options.spirv.subtract_base_instance = true;
    Separate "fvk-support-nonzero-base-vertex", "", "Count SV_VertexID from 0 in every draw", |c, _| c.options.spirv.subtract_base_vertex = true;
};

const NO_EFFECT: &[Flag] = flags! {
    Separate "Vd", "", "Do not check inline SPIR-V. Containers are always signed", |c, _| c.options.spirv.trusts_inline = true;
    Separate "nologo" | "Qunused-arguments" | "all-warnings" | "fdiagnostics-show-option", "", "This is how messages are anyway", |_, _| {};
    Separate "Qsource_in_debug_module", "", "The source is always there", |_, _| {};
    Separate "Qstrip_priv", "", "Containers have no private part", |_, _| {};
    Separate "enable_unbounded_descriptor_tables", "", "They are always enabled", |_, _| {};
    Separate "disable-lifetime-markers" | "enable-lifetime-markers", "", "There are no lifetime markers", |_, _| {};
    Separate "fspv-reduce-load-size" | "fspv-fix-func-call-arguments", "", "Both are always done", |_, _| {};
};

/// DXC's other flags, which are refused by name.
pub const REFUSED: &str = "Cc Fsh Lx Ni No Oconfig Odump Po Qpdb_in_private ast-dump \
    ast-dump-implicit binding-table-define decl-global-cb encoding external external-fn extract-entry-uniforms \
    extractrootsignature fcgl fdisable-loc-tracking fnew-inlining-behavior force-zero-store-lifetimes fspv-max-id \
    fspv-print-all fspv-use-descriptor-heap ftime-trace getprivate global-extern-by-default \
    ignore-opt-semdefs ignore-semdef import-binding-table keep-user-macro line-directive link matchUAVs \
    memdep-block-scan-limit mergeUAVs metal no-legacy-cbuf-layout not_use_legacy_cbuf_load opt-disable opt-enable \
    opt-select override-semdef preserve-intermediate-values print-after print-after-all print-before print-before-all \
    recompile remove-unused-functions remove-unused-globals setprivate setrootsignature shtemplate skip-fn-body \
    skip-static unchanged verify verifyrootsignature";
