//! The stages of a compilation, in order.

use hlslc_preprocess::Preprocessed;
use hlslc_sema::tree::Program;
use hlslc_source::{Diagnostics, FileSystem, Location, Names, SourceText, Sources};

use crate::{Diagnostic, Linkage, Options, Output, Target, prelude};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Dependencies,
    PreprocessedText,
    Object,
}

/// What all stages share.
struct Session<'a> {
    options: &'a Options,
    names: Names,
    sources: Sources,
    diagnostics: Diagnostics,
}

pub fn run(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem, goal: Goal) -> Output {
    let mut session =
        Session { options, names: Names::new(), sources: Sources::new(), diagnostics: Diagnostics::new() };
    let mut output = Output::default();
    if let Err(conflict) = options.check() {
        session.diagnostics.error(Location::NONE, conflict);
        return session.finish(output);
    }
    let mut unit = session.preprocess(path, source, files, goal);
    output.files_read = std::mem::take(&mut unit.files_read);
    output.files_missing = std::mem::take(&mut unit.files_missing);
    match goal {
        _ if session.diagnostics.has_errors() => {}
        Goal::Dependencies => {}
        Goal::PreprocessedText => {
            output.text = Some(hlslc_preprocess::print(&unit.tokens, &session.names, &session.sources));
        }
        Goal::Object => session.translate(unit, &mut output),
    }
    session.finish(output)
}

impl Session<'_> {
    fn preprocess(&mut self, path: &str, source: SourceText, files: &dyn FileSystem, goal: Goal) -> Preprocessed {
        let options = hlslc_preprocess::Options {
            prelude: &prelude::macros(self.options),
            include_folders: &self.options.include_folders,
            ignore_line_directives: self.options.ignore_line_directives,
            legacy_macro_expansion: self.options.legacy_macro_expansion,
            keep_pragmas: goal == Goal::PreprocessedText,
            final_macro: self.options.root_signature_macro(),
        };
        let Session { names, sources, diagnostics, .. } = self;
        hlslc_preprocess::preprocess(path, source, &options, files, names, sources, diagnostics)
    }

    /// From tokens to the object and its listing.
    fn translate(&mut self, unit: Preprocessed, _output: &mut Output) {
        let _program = self.check(&unit);
        if self.diagnostics.has_errors() {
            return;
        }
        self.diagnostics.error(Location::NONE, "code generation is not implemented");
    }

    fn check(&mut self, unit: &Preprocessed) -> Program {
        let options = self.options;
        let options = hlslc_sema::Options {
            profile: options.profile,
            entry: &options.entry,
            version: options.language,
            enable_16bit_types: options.enable_16bit_types,
            row_major: options.row_major,
            spirv: options.target == Target::Spirv,
            check_unused: options.check_unused,
            backward_compatible: options.backward_compatible,
            external_linkage: options.default_linkage == Some(Linkage::External),
        };
        hlslc_sema::check(&unit.tokens, &options, &mut self.names, &self.sources, &mut self.diagnostics)
    }

    /// Applies the warning flags. An error of any kind leaves no object.
    fn finish(self, mut output: Output) -> Output {
        let shown = self.diagnostics.finish(&self.options.warnings, &self.sources);
        output.diagnostics =
            shown.into_iter().map(|each| Diagnostic::resolve(each, &self.sources, &self.names)).collect();
        if output.has_errors() {
            (output.object, output.text, output.root_signature) = (None, None, None);
        }
        output
    }
}
