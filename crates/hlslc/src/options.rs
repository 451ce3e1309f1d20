//! How to compile, as typed values.

use crate::{LanguageVersion, Profile, ShaderModel, Stage, WarningPolicy, spirv};

/// Everything that decides the result of a compilation. Each field names its flag.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// `-T`
    pub profile: Profile,
    /// `-E`
    pub entry: String,
    /// `-spirv`, `-T rootsig_1_1`
    pub target: Target,
    /// `-Fc`: also make a listing.
    pub listing: bool,
    /// `-ftime-report`
    pub time_report: bool,

    /// `-D`: names and values.
    pub defines: Vec<(String, String)>,
    /// `-I`
    pub include_folders: Vec<String>,
    /// `-include`
    pub forced_includes: Vec<String>,
    /// `-ignore-line-directives`
    pub ignore_line_directives: bool,
    /// `-flegacy-macro-expansion`
    pub legacy_macro_expansion: bool,

    /// `-HV`
    pub language: LanguageVersion,
    /// `-enable-16bit-types`
    pub enable_16bit_types: bool,
    /// `-Zpr`
    pub row_major: bool,
    /// `-Gec`: among other things, globals that are not `static` can be written.
    pub backward_compatible: bool,
    /// `-Ges`
    pub strict: bool,
    /// `-fcheck-unused`: also check the functions of included files that nothing calls.
    pub check_unused: bool,
    /// `-enable-payload-qualifiers`, `-disable-payload-qualifiers`; by default they are on from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// `-W...`, `-WX`, `-no-warnings`
    pub warnings: WarningPolicy,

    /// False for `-Od` and `-O0`.
    pub optimize: bool,
    /// `-Gis`
    pub ieee_strict: bool,
    /// `-ffinite-math-only`: `isnan` and `isinf` may be taken as false.
    pub finite_math_only: bool,
    /// `-Gfa`, `-Gfp`
    pub flow_control: Option<FlowControl>,
    /// `-denorm`
    pub denormals: Denormals,
    /// `-precise-output`: semantics.
    pub precise_outputs: Vec<String>,
    /// `-auto-binding-space`
    pub auto_binding_space: Option<u32>,
    /// `-Zi`
    pub debug_info: bool,

    /// `-exports`, each as written.
    pub exports: Vec<String>,
    /// `-export-shaders-only`
    pub export_shaders_only: bool,
    /// `-default-linkage`
    pub default_linkage: Option<Linkage>,

    pub dxil: DxilOptions,
    pub spirv: spirv::Options,
}

/// The options of the DXIL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DxilOptions {
    /// `-validator-version`: major and minor.
    pub validator_version: Option<(u32, u32)>,
    /// `-pack-optimized`
    pub pack_optimized: bool,
    /// `-all-resources-bound`
    pub all_resources_bound: bool,
    /// `-res-may-alias`
    pub resources_may_alias: bool,
    /// `-flegacy-resource-reservation`: unused resources keep their registers from others.
    pub legacy_resource_reservation: bool,
    /// `-rootsig-define`
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver`
    pub root_signature_version: RootSignatureVersion,
    /// `-Qstrip_reflect`
    pub strip_reflection: bool,
    /// `-Qkeep_reflect_in_dxil`
    pub keep_reflection_in_dxil: bool,
    /// `-Qstrip_rootsignature`
    pub strip_root_signature: bool,
    /// `-Qembed_debug`
    pub embed_debug: bool,
    /// `-Qstrip_debug`
    pub strip_debug: bool,
    /// `-Zss`: the shader's hash also covers its source.
    pub hash_source: bool,
    /// `-Fre`: also make the reflection blob, which `-Qstrip_reflect` does not affect.
    pub separate_reflection: bool,
    /// `-Fd`: the PDB's path. One that ends in a slash is a folder, in which the PDB is named by the shader's hash.
    pub pdb_path: Option<String>,
    /// The arguments that debug information records, from which tools compile the shader again.
    pub recorded_arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Dxil,
    Spirv,
    /// A container with only the root signature in the macro that [`Options::entry`] names.
    RootSignature,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RootSignatureVersion {
    V1_0,
    #[default]
    V1_1,
}

/// The hint for branches that have no attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowControl {
    Avoid,
    Prefer,
}

/// What happens to 32-bit denormal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// Whether a library's functions without `export` are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    External,
}

impl Options {
    /// DXC's defaults: DXIL, HLSL 2021, optimised, with the entry point `main`.
    pub fn new(profile: Profile) -> Options {
        Options {
            profile,
            entry: "main".to_owned(),
            target: Target::Dxil,
            listing: false,
            time_report: false,
            defines: Vec::new(),
            include_folders: Vec::new(),
            forced_includes: Vec::new(),
            ignore_line_directives: false,
            legacy_macro_expansion: false,
            language: LanguageVersion::default(),
            enable_16bit_types: false,
            row_major: false,
            backward_compatible: false,
            strict: false,
            check_unused: false,
            payload_qualifiers: None,
            warnings: WarningPolicy::default(),
            optimize: true,
            ieee_strict: false,
            finite_math_only: false,
            flow_control: None,
            denormals: Denormals::Any,
            precise_outputs: Vec::new(),
            auto_binding_space: None,
            debug_info: false,
            exports: Vec::new(),
            export_shaders_only: false,
            default_linkage: None,
            dxil: DxilOptions::default(),
            spirv: spirv::Options::default(),
        }
    }

    /// The macro that holds the root signature, if one is named.
    pub(crate) fn root_signature_macro(&self) -> Option<&str> {
        match self.target {
            Target::RootSignature => Some(&self.entry),
            _ => self.dxil.root_signature_macro.as_deref(),
        }
    }

    /// Finds options that don't go together.
    pub(crate) fn check(&self) -> Result<(), String> {
        let Profile { stage, model } = self.profile;
        let least = if stage == Stage::Library { ShaderModel(3) } else { stage.least_model() };
        if model < least {
            return Err(format!(
                "the profile '{}' does not exist; this stage needs shader model {least}",
                self.profile
            ));
        } else if model > ShaderModel(8) {
            return Err(format!("shader model {model} is not supported yet; the newest is 6.8"));
        }
        let is_spirv = self.target == Target::Spirv;
        let is_old_validator = |(major, minor)| major == 1 && minor < u32::from(model.0);
        let conflicts = [
            (self.enable_16bit_types && model < ShaderModel(2), "-enable-16bit-types needs shader model 6.2"),
            (self.enable_16bit_types && self.language < LanguageVersion::V2018, "-enable-16bit-types needs -HV 2018"),
            (self.denormals != Denormals::Any && model < ShaderModel(2), "-denorm needs shader model 6.2"),
            (
                self.payload_qualifiers == Some(true) && model < ShaderModel(6),
                "-enable-payload-qualifiers needs shader model 6.6",
            ),
            (self.backward_compatible && is_spirv, "-Gec cannot be used with -spirv"),
            (self.backward_compatible && self.language > LanguageVersion::V2016, "-Gec needs -HV 2016"),
            (self.backward_compatible && self.strict, "-Gec cannot be used with -Ges"),
            (!self.exports.is_empty() && stage != Stage::Library, "-exports needs a library profile"),
            (
                !is_spirv && self.dxil.validator_version.is_some_and(is_old_validator),
                "this shader model needs a newer -validator-version",
            ),
            (
                !self.spirv.shifts.is_empty() && !self.spirv.register_bindings.is_empty(),
                "-fvk-bind-register cannot be used with the -fvk-*-shift flags",
            ),
        ];
        conflicts.iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, message)| Err((*message).to_owned()))
    }
}
