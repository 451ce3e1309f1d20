//! What the command line decides about a DXIL object.

use hlslc_interface::root_signature;
use hlslc_interface::signature::Packing;
use hlslc_lang::{Profile, RootSignatureText, Stage};

/// The validator that containers are written for unless another is asked for: 1.8.
pub const DEFAULT_VALIDATOR: ValidatorVersion = ValidatorVersion(8);

/// Validator 1, by its minor version. A container has exactly the parts and flags that this validator would compute.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct ValidatorVersion(pub u8);

/// `-denorm`: what happens to denormal 32-bit floats.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum DenormalMode {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub profile: Profile,
    pub validator: ValidatorVersion,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    pub packing: Packing,
    /// `-Gec`.
    pub legacy_semantics: bool,
    /// `-flegacy-resource-reservation`: the registers of unused resources are not given to others.
    pub reserve_unused_registers: bool,
    pub auto_binding_space: Option<u32>,
    pub all_resources_bound: bool,
    pub resources_may_alias: bool,
    /// `-Od`, which the driver is told of.
    pub optimizations_disabled: bool,
    /// `-Gis`: no instruction has fast-math freedom.
    pub ieee_strict: bool,
    pub denormals: DenormalMode,
    /// Whether payload access qualifiers are written.
    pub payload_qualifiers: bool,
    /// `-Qstrip_reflect`.
    pub strip_reflection: bool,
    /// `-Qkeep_reflect_in_dxil`.
    pub keep_reflection_in_program: bool,
    /// `-rootsig-define`, which takes the place of the entry point's attribute.
    pub root_signature: Option<RootSignatureText>,
    pub root_signature_version: root_signature::Version,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// Whether to write the reflection data on its own too.
    pub separate_reflection: bool,
    pub debug: Option<crate::DebugOptions>,
    /// Whether to write the text listing too.
    pub listing: bool,
}

impl Options {
    pub fn new(profile: Profile) -> Options {
        Options {
            profile,
            validator: DEFAULT_VALIDATOR,
            native_16bit: false,
            packing: Packing::default(),
            legacy_semantics: false,
            reserve_unused_registers: false,
            auto_binding_space: None,
            all_resources_bound: false,
            resources_may_alias: false,
            optimizations_disabled: false,
            ieee_strict: false,
            denormals: DenormalMode::default(),
            payload_qualifiers: profile.model.0 >= 7,
            strip_reflection: false,
            keep_reflection_in_program: false,
            root_signature: None,
            root_signature_version: root_signature::Version::default(),
            strip_root_signature: false,
            separate_reflection: false,
            debug: None,
            listing: false,
        }
    }

    pub(crate) fn is_library(&self) -> bool {
        self.profile.stage == Stage::Library
    }

    /// Whether the program itself has the layouts of its buffers. Before validator 1.5 there is no `STAT` part.
    pub(crate) fn reflects_in_program(&self) -> bool {
        self.keep_reflection_in_program || !self.has_validator(5) && !self.strip_reflection
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(crate) fn has_model(&self, minor: u8) -> bool {
        self.profile.model.0 >= minor
    }

    /// Whether the validator is 1.`minor` or later.
    pub(crate) fn has_validator(&self, minor: u8) -> bool {
        self.validator.0 >= minor
    }
}
