//! Writes the lowered IR as SPIR-V, in one walk over each function.
//!
//! Types, constants and variables are declared when they are first needed, so what the code does not use is left out.
//! Places, handles, `Compose` and `Extract` are written only when an instruction needs their id.

mod arithmetic;
mod control;
mod debug;
mod entry;
mod features;
mod function;
mod inline;
mod memory;
mod rays;
mod resources;
mod stage;
mod synchronize;
mod texture;
mod types;
mod values;
mod variables;
mod wave;

use hlslc_ir::{Body, FunctionId, GlobalId, Module, Origin, Value};
use hlslc_lang::{Stage, Type};
use hlslc_source::{Diagnostics, Location, Names, Sources};
use rustc_hash::FxHashMap;
use spirv::{Decoration, GlslStd450Op, Op};

use crate::bindings::Bindings;
use crate::layout::Layouts;
use crate::messages::Message;
use crate::stage::StageVariables;
use crate::words::{Id, NO_ID, Section, Words, Writer};
use crate::{CommonOptions, Options};

pub struct Input<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub common: CommonOptions,
    pub names: &'a Names,
    pub sources: &'a Sources,
    pub stage: &'a StageVariables,
    pub bindings: &'a Bindings,
}

struct Emitter<'a> {
    module: &'a Module,
    options: &'a Options,
    common: CommonOptions,
    names: &'a Names,
    sources: &'a Sources,
    stage: &'a StageVariables,
    bindings: &'a Bindings,
    diagnostics: &'a mut Diagnostics,
    layouts: Layouts,
    out: Writer,
    features: features::Features,
    debug: debug::DebugState,
    types: types::TypeIds,
    /// By the index of the IR's constant.
    constants: Vec<Id>,
    variables: FxHashMap<variables::Key, variables::Variable>,
    /// The inputs that are read at single vertices.
    per_vertex: Vec<GlobalId>,
    /// The `groupshared` variables that are passed to `DispatchMesh`.
    task_payloads: Vec<GlobalId>,
    functions: FxHashMap<FunctionId, Id>,
    glsl: Id,
    inline_needs: Vec<inline::Need>,
    /// The inline types whose operands are being written.
    open_inline_types: Vec<u32>,
    entry: entry::EntryState,

    /// The function being written, and where the instruction being written comes from.
    body: &'a Body,
    origin: Origin,
    is_precise: bool,
    function: function::FunctionState,
    code: Section,
    /// The label of the block being written; none after a terminator.
    block: Id,
}

pub fn write(input: Input, layouts: Layouts, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let Input { module, options, common, names, sources, stage, bindings } = input;
    let no_body = Body::default();
    let mut emitter = Emitter {
        module,
        options,
        common,
        names,
        sources,
        stage,
        bindings,
        diagnostics,
        layouts,
        out: Writer::default(),
        features: Default::default(),
        debug: Default::default(),
        types: Default::default(),
        constants: vec![NO_ID; module.constants.count()],
        variables: FxHashMap::default(),
        per_vertex: Vec::new(),
        task_payloads: Vec::new(),
        functions: FxHashMap::default(),
        glsl: NO_ID,
        inline_needs: Vec::new(),
        open_inline_types: Vec::new(),
        entry: Default::default(),
        body: &no_body,
        origin: Origin::at(Location::NONE),
        is_precise: false,
        function: Default::default(),
        code: Section::default(),
        block: NO_ID,
    };
    emitter.write_module();
    let object = emitter.out.finish(options.environment.minor_version());
    if object.is_none() {
        Message::InstructionTooLong.report(Location::NONE, diagnostics);
    }
    object
}

impl Emitter<'_> {
    fn write_module(&mut self) {
        self.require(spirv::Capability::Shader);
        if self.module.entries.is_empty() && self.module.exports.is_empty() {
            self.error(Message::NoVulkanForm("a library without entry points or exports"));
        }
        self.begin_debug_info();
        for index in 0..self.module.entries.len() {
            self.write_entry(index);
        }
        for export in &self.module.exports {
            self.write_export(*export);
        }
        self.write_requirements();
        self.check_inline_needs();
    }

    /// Reports an error at the current instruction. The result stands in for an id.
    #[cold]
    fn error(&mut self, message: Message) -> Id {
        self.module.report(self.diagnostics, self.origin, message);
        self.out.new_id()
    }

    #[cold]
    fn error_at(&mut self, location: Location, message: Message) {
        self.module.report(self.diagnostics, Origin::at(location), message);
    }

    fn minor_version(&self) -> u32 {
        self.options.environment.minor_version()
    }

    fn current_stage(&self) -> Stage {
        self.entry.index.map_or(Stage::Library, |index| self.module.entries[index].stage)
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        self.module.ty(self.body, value)
    }

    /// Appends an instruction whose result has the SPIR-V type `ty`.
    #[inline]
    fn emit_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.out.new_id();
        self.code.push_parts(op as u32, &[ty, id], operands);
        id
    }

    /// Appends an instruction whose result has an IR type.
    fn emit(&mut self, op: Op, ty: Type, operands: &[u32]) -> Id {
        let type_id = self.type_id(ty);
        let id = self.emit_typed(op, type_id, operands);
        if ty.is_numeric() && ty.element().is_min_precision() {
            self.out.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        id
    }

    fn emit_glsl(&mut self, instruction: GlslStd450Op, ty: Type, operands: &[Id]) -> Id {
        self.emit_glsl_number(instruction as u32, ty, operands)
    }

    fn emit_glsl_number(&mut self, instruction: u32, ty: Type, operands: &[Id]) -> Id {
        if self.glsl == NO_ID {
            self.glsl = self.out.import("GLSL.std.450");
        }
        let mut words = Words::from_slice(&[self.glsl, instruction]);
        words.extend_from_slice(operands);
        self.emit(Op::ExtInst, ty, &words)
    }
}
