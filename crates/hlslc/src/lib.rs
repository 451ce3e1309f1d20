//! An HLSL compiler that writes DXIL for Direct3D 12 and SPIR-V for Vulkan.
//!
//! [`compile`] takes a source text and [`Options`], reads includes through a [`FileSystem`], and gives an [`Output`]
//! with the object and the [`Diagnostic`]s. It has no global state, so any number of threads can compile at once.
//!
//! ```
//! use hlslc::{MemoryFiles, Options, Profile, ShaderModel, Stage};
//!
//! let mut files = MemoryFiles::default();
//! files.add("tint.hlsli", "#define TINT float4(1, 0.5, 0, 1)");
//! let source = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }";
//! let options = Options::new(Profile { stage: Stage::Pixel, model: ShaderModel(6) });
//!
//! let output = hlslc::preprocess("tint.hlsl", source.into(), &options, &files);
//! assert_eq!(output.files_read, ["tint.hlsl", "tint.hlsli"]);
//! assert!(output.text.unwrap().contains("return float4(1, 0.5, 0, 1);"));
//! ```
//!
//! [`CommandLine::parse`] makes options from DXC's flags.

mod batch;
mod diagnostic;
mod dxil;
mod flags;
mod inspect;
mod jobs;
mod options;
mod pipeline;
mod prelude;
mod render;
mod stopwatch;

pub use batch::Batch;
pub use diagnostic::{Diagnostic, Place};
pub use flags::{Action, CommandLine, FlagError, OutputPaths, help};
pub use hlslc_interface::reflection;
pub use hlslc_lang::{LanguageVersion, Profile, ResourceClass, ShaderModel, Stage};
pub use hlslc_source::{Disk, FileSystem, MemoryFiles, Severity, SourceText, WarningLevel, WarningPolicy};
pub use inspect::{disassemble, reflect};
pub use jobs::{InFolder, Job, read_jobs};
pub use options::*;
pub use render::{DiagnosticFormat, render};

/// The options of the SPIR-V target.
pub mod spirv {
    pub use hlslc_spirv::{BufferLayout, DebugInfo, Environment, Options, RegisterBinding, Shift, Slot};
}

/// What a compilation gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The DXIL container or SPIR-V module; none if there was an error.
    pub object: Option<Vec<u8>>,
    /// The listing, if [`Options::listing`] asks for one, or the result of [`preprocess`].
    pub text: Option<String>,
    /// The root signature in a container of its own, if the shader has one.
    pub root_signature: Option<Vec<u8>>,
    /// DXC's reflection blob, if [`DxilOptions::separate_reflection`] asks for it.
    pub reflection_blob: Option<Vec<u8>>,
    /// The name and the bytes of a DXIL object's PDB, if there is debug information.
    pub pdb: Option<(String, Vec<u8>)>,
    pub diagnostics: Vec<Diagnostic>,
    /// The main file's path, then those of its includes.
    pub files_read: Vec<String>,
    /// The paths at which an include was looked for in vain. A new file at one of them may change the result.
    pub files_missing: Vec<String>,
    /// The time that each stage took, if [`Options::time_report`] asks for it.
    pub times: Vec<(&'static str, std::time::Duration)>,
}

impl Output {
    /// The object's resources and entry points.
    pub fn reflect(&self) -> Option<reflection::Reflection> {
        reflect(self.reflection_blob.as_ref().or(self.object.as_ref())?)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// Compiles `source`. Its `path` appears in diagnostics, and quoted includes are looked for beside it.
pub fn compile(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem) -> Output {
    pipeline::run(path, source, options, files, pipeline::Goal::Object)
}

/// Only preprocesses `source`, into [`Output::text`].
pub fn preprocess(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem) -> Output {
    pipeline::run(path, source, options, files, pipeline::Goal::PreprocessedText)
}

/// Only finds the files that `source` includes, for [`Output::files_read`].
pub fn find_dependencies(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem) -> Output {
    pipeline::run(path, source, options, files, pipeline::Goal::Dependencies)
}
