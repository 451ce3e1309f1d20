//! The stages of a compilation, in order.

use hlslc_ir::Module;
use hlslc_lang::Hint;
use hlslc_preprocess::Preprocessed;
use hlslc_sema::tree::Program;
use hlslc_source::{Diagnostics, FileSystem, Location, Names, SourceText, Sources};

use crate::stopwatch::Stopwatch;
use crate::{Batch, Denormals, Diagnostic, FlowControl, Linkage, Options, Output, Target, dxil, prelude};

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Dependencies,
    PreprocessedText,
    Object,
    /// An object, which another compilation of the batch may have made already.
    SharedObject(&'a Batch),
}

/// What all stages share.
struct Session<'a> {
    options: &'a Options,
    names: Names,
    sources: Sources,
    diagnostics: Diagnostics,
    stopwatch: Stopwatch,
}

/// The stages recurse as deep as the source nests, up to its stated limits. Only the pages that they touch are real.
#[cfg(not(target_family = "wasm"))]
const STACK_BYTES: usize = 256 << 20;

/// Runs on the caller's thread, but on a stack of its own.
#[cfg(not(target_family = "wasm"))]
pub fn run(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem, goal: Goal) -> Output {
    match corosensei::stack::DefaultStack::new(STACK_BYTES) {
        Ok(stack) => corosensei::on_stack(stack, || run_stages(path, source, options, files, goal)),
        Err(error) => {
            let diagnostics = vec![Diagnostic::error(format!("cannot reserve the compiler's stack: {error}"))];
            Output { diagnostics, ..Output::default() }
        }
    }
}

#[cfg(target_family = "wasm")]
pub use run_stages as run;

pub fn run_stages(path: &str, source: SourceText, options: &Options, files: &dyn FileSystem, goal: Goal) -> Output {
    let mut session = Session {
        options,
        names: Names::new(),
        sources: Sources::new(),
        diagnostics: Diagnostics::new(),
        stopwatch: Stopwatch::new(options.time_report),
    };
    let mut output = Output::default();
    if let Err(conflict) = options.check() {
        session.diagnostics.error(Location::NONE, conflict);
        return session.finish(output);
    }
    let mut unit = session.preprocess(path, source, files, goal);
    session.stopwatch.lap("preprocess");
    output.files_read = std::mem::take(&mut unit.files_read);
    output.files_missing = std::mem::take(&mut unit.files_missing);
    match goal {
        _ if session.diagnostics.has_errors() => {}
        Goal::Dependencies => {}
        Goal::PreprocessedText => {
            output.text = Some(hlslc_preprocess::print(&unit.tokens, &session.names, &session.sources));
        }
        Goal::Object => session.translate(unit, &mut output),
        Goal::SharedObject(batch) => {
            let key = Batch::key(path, options, &unit, &session.names, &session.diagnostics);
            return batch.share(
                key,
                output,
                session,
                |mut session, mut output| {
                    session.translate(unit, &mut output);
                    session.finish(output)
                },
                Session::finish,
            );
        }
    }
    session.finish(output)
}

impl Session<'_> {
    fn preprocess(&mut self, path: &str, source: SourceText, files: &dyn FileSystem, goal: Goal) -> Preprocessed {
        let needs_all_bodies = matches!(goal, Goal::PreprocessedText)
            || self.options.check_unused
            || self.options.profile.stage == crate::Stage::Library;
        let options = hlslc_preprocess::Options {
            prelude: &prelude::macros(self.options),
            include_folders: &self.options.include_folders,
            ignore_line_directives: self.options.ignore_line_directives,
            legacy_macro_expansion: self.options.legacy_macro_expansion,
            features: if self.options.target == Target::Spirv { &["hlsl_vk_buffer_pointer"] } else { &[] },
            keep_pragmas: matches!(goal, Goal::PreprocessedText),
            final_macro: self.options.root_signature_macro(),
            only_bodies_for: (!needs_all_bodies).then_some(&self.options.entry),
        };
        let Session { names, sources, diagnostics, .. } = self;
        hlslc_preprocess::preprocess(path, source, &options, files, names, sources, diagnostics)
    }

    /// From tokens to the object and its listing.
    fn translate(&mut self, unit: Preprocessed, output: &mut Output) {
        let macro_name = self.options.root_signature_macro().filter(|_| self.options.target != Target::Spirv);
        let root_signature = macro_name.and_then(|name| {
            if unit.final_macro.is_none() {
                let message = format!("the root signature's macro '{name}' is not defined");
                self.diagnostics.error(self.sources.main_start(), message);
            }
            Some(dxil::root_signature_text(unit.final_macro.as_deref()?, &self.names))
        });
        let dxil = dxil::back_end_options(self.options, root_signature);
        if self.options.target == Target::RootSignature {
            let compile =
                |text| hlslc_dxil::compile_root_signature(text, dxil.root_signature_version, &mut self.diagnostics);
            output.object = dxil.root_signature.as_ref().and_then(compile);
            return;
        }
        let Some(module) = self.optimized_module(&unit) else { return };
        match self.options.target {
            Target::Spirv => self.write_spirv(module, output),
            _ => self.write_dxil(module, &dxil, output),
        }
        self.stopwatch.lap("write the object");
    }

    fn optimized_module(&mut self, unit: &Preprocessed) -> Option<Module> {
        let program = Some(self.check(unit)).filter(|_| !self.diagnostics.has_errors())?;
        self.stopwatch.lap("parse and check");
        let Options { target, row_major, ieee_strict, .. } = *self.options;
        let lowering = hlslc_lower::Options {
            is_vulkan: target == Target::Spirv,
            is_library: self.options.profile.stage == crate::Stage::Library,
            row_major,
            is_strict: ieee_strict,
            is_verbatim: false,
            precise_semantics: self.options.precise_outputs.clone(),
            default_hint: match self.options.flow_control {
                None => Hint::None,
                Some(FlowControl::Avoid) => Hint::Flatten,
                Some(FlowControl::Prefer) => Hint::Branch,
            },
        };
        let module = hlslc_lower::lower(program, &lowering, &mut self.names, &mut self.diagnostics);
        let mut module = Some(module).filter(|_| !self.diagnostics.has_errors())?;
        self.stopwatch.lap("lower");
        hlslc_opt::optimize(&mut module, &self.optimizer_options(), &mut self.diagnostics);
        self.stopwatch.lap("optimise");
        Some(module).filter(|_| !self.diagnostics.has_errors())
    }

    fn optimizer_options(&self) -> hlslc_opt::Options {
        let Options { profile, optimize, target, .. } = *self.options;
        hlslc_opt::Options { model: profile.model, optimize, is_vulkan: target == Target::Spirv }
    }

    fn write_dxil(&mut self, mut module: Module, options: &hlslc_dxil::Options, output: &mut Output) {
        let optimizer = self.optimizer_options();
        let Session { names, sources, diagnostics, .. } = self;
        let legalize = |module: &mut _, target: &mut hlslc_dxil::Lowering, diagnostics: &mut _| {
            hlslc_opt::legalize(module, &optimizer, target, diagnostics)
        };
        if let Some(object) = hlslc_dxil::compile(&mut module, legalize, options, names, sources, diagnostics) {
            (output.object, output.text, output.root_signature) =
                (Some(object.container), object.listing, object.root_signature);
            (output.reflection_blob, output.pdb) = (object.reflection, object.pdb);
        }
    }

    fn write_spirv(&mut self, mut module: Module, output: &mut Output) {
        let (options, optimizer) = (self.options, self.optimizer_options());
        let common = hlslc_spirv::CommonOptions {
            model_minor: options.profile.model.0,
            default_set: options.auto_binding_space.unwrap_or(0),
            ieee_strict: options.ieee_strict,
            is_unoptimized: !options.optimize,
            pack_signatures: options.dxil.pack_optimized,
            keeps_denormals: (options.denormals != Denormals::Any).then_some(options.denormals == Denormals::Preserve),
        };
        let Session { names, sources, diagnostics, .. } = self;
        output.object = hlslc_spirv::compile(
            &mut module,
            |module, target, diagnostics| hlslc_opt::legalize(module, &optimizer, target, diagnostics),
            &options.spirv,
            common,
            names,
            sources,
            diagnostics,
        );
        match output.object.as_deref().filter(|_| options.listing).map(hlslc_spirv::listing) {
            Some(Err(message)) => _ = diagnostics.error(Location::NONE, message),
            listing => output.text = listing.and_then(Result::ok),
        }
    }

    fn check(&mut self, unit: &Preprocessed) -> Program {
        let options = self.options;
        let is_external_by_default = options.target != Target::Spirv && options.profile.model.0 < 3;
        let options = hlslc_sema::Options {
            profile: options.profile,
            entry: &options.entry,
            version: options.language,
            enable_16bit_types: options.enable_16bit_types,
            row_major: options.row_major,
            spirv: options.target == Target::Spirv,
            check_unused: options.check_unused,
            backward_compatible: options.backward_compatible,
            external_linkage: options.default_linkage.map_or(is_external_by_default, |it| it == Linkage::External),
            payload_qualifiers: options.target != Target::Spirv
                && options.payload_qualifiers.unwrap_or(options.profile.model.0 >= 7),
            exports: &options.exports,
            export_shaders_only: options.export_shaders_only,
        };
        hlslc_sema::check(&unit.tokens, &options, &mut self.names, &self.sources, &mut self.diagnostics)
    }

    /// Applies the warning flags. An error of any kind leaves no object.
    fn finish(self, mut output: Output) -> Output {
        output.times = self.stopwatch.laps;
        let shown = self.diagnostics.finish(&self.options.warnings, &self.sources);
        output.diagnostics =
            shown.into_iter().map(|each| Diagnostic::resolve(each, &self.sources, &self.names)).collect();
        if output.has_errors() {
            (output.object, output.text, output.root_signature) = (None, None, None);
            (output.reflection_blob, output.pdb) = (None, None);
        }
        output
    }
}
