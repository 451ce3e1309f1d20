//! Source text and line numbers, for debuggers and profilers.
//!
//! `-Zi` gives `OpSource` and `OpLine`. `-fspv-debug=vulkan` gives `NonSemantic.Shader.DebugInfo.100` in their place,
//! which also has a scope for each function.

use hlslc_ir::FunctionId;
use hlslc_lang::Type;
use hlslc_source::Position;
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op, SourceLanguage};

use super::Emitter;
use crate::words::{Id, NO_ID, Words, string_words};

/// The most bytes of source text that one instruction holds.
const TEXT_CHUNK: usize = 250_000;
const DEBUG_INFO_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;
/// The flag that a function is public.
const IS_PUBLIC: u32 = 3;

#[derive(Default)]
pub struct DebugState {
    /// For each path, its `OpString` or its `DebugSource`.
    files: FxHashMap<String, Id>,
    instruction_set: Id,
    unit: Id,
    /// The current function's `DebugFunction`, and whether the current block has named it.
    scope: Id,
    has_scope: bool,
    /// The file and line that the current block named last.
    line: (Id, u32),
}

impl DebugState {
    /// Lines and scopes end with their block.
    pub fn leave_block(&mut self) {
        (self.line, self.has_scope) = ((NO_ID, 0), false);
    }
}

fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, rest) = text.split_at(text.floor_char_boundary(TEXT_CHUNK));
        text = rest;
        (!chunk.is_empty()).then_some(chunk)
    })
}

impl Emitter<'_> {
    /// The version that `OpSource` gives for HLSL.
    fn language_version(&self) -> u32 {
        600 + 10 * u32::from(self.common.model_minor)
    }

    pub(super) fn begin_debug_info(&mut self) {
        let debug = self.options.debug;
        if !debug.files || debug.non_semantic {
            self.out.sources.push(Op::Source, &[SourceLanguage::HLSL as u32, self.language_version()]);
        }
        let Some(main) = self.sources.files().next().filter(|_| debug.files) else { return };
        if debug.non_semantic {
            if self.minor_version() < 6 {
                self.add_extension("SPV_KHR_non_semantic_info");
            }
            self.debug.instruction_set = self.out.import("NonSemantic.Shader.DebugInfo.100");
        }
        let file = self.debug_file(self.sources.path(main), Some(self.sources.text(main).as_str()));
        if debug.non_semantic {
            let [version, dwarf, language] =
                [DEBUG_INFO_VERSION, DWARF_VERSION, SourceLanguage::HLSL as u32].map(|n| self.u32_id(n));
            self.debug.unit = self.debug_global(Debug::DebugCompilationUnit, &[version, dwarf, file, language]);
        }
    }

    fn debug_words(&mut self, instruction: Debug, operands: &[Id]) -> Words {
        let header = [self.type_id(Type::VOID), self.out.new_id(), self.debug.instruction_set, instruction as u32];
        header.iter().chain(operands).copied().collect()
    }

    fn debug_global(&mut self, instruction: Debug, operands: &[Id]) -> Id {
        let words = self.debug_words(instruction, operands);
        self.out.globals.push(Op::ExtInst, &words);
        words[1]
    }

    fn debug_code(&mut self, instruction: Debug, operands: &[Id]) {
        let words = self.debug_words(instruction, operands);
        self.code.push(Op::ExtInst, &words);
    }

    /// Declares a file at its first mention. A path that only `#line` names has no text.
    fn debug_file(&mut self, path: &str, text: Option<&str>) -> Id {
        if let Some(&known) = self.debug.files.get(path) {
            return known;
        }
        let text = text.filter(|_| self.options.debug.source).unwrap_or("").replace('\0', " ");
        let (mut chunks, mut id) = (chunks(&text), self.out.string(path));
        if self.options.debug.non_semantic {
            let operands: Words = [id].into_iter().chain(chunks.next().map(|chunk| self.out.string(chunk))).collect();
            id = self.debug_global(Debug::DebugSource, &operands);
            for chunk in chunks {
                let chunk = self.out.string(chunk);
                self.debug_global(Debug::DebugSourceContinued, &[chunk]);
            }
        } else {
            let first = [SourceLanguage::HLSL as u32, self.language_version(), id];
            self.out.sources.push_parts(Op::Source as u32, &first, &chunks.next().map_or(Words::new(), string_words));
            chunks.for_each(|chunk| self.out.sources.push_text(Op::SourceContinued, &[], chunk));
        }
        self.debug.files.insert(path.to_owned(), id);
        id
    }

    fn file_of(&mut self, position: Position) -> Id {
        let is_own_path = self.sources.path(position.file) == position.path;
        self.debug_file(position.path, is_own_path.then(|| self.sources.text(position.file).as_str()))
    }

    pub(super) fn begin_debug_function(&mut self, id: FunctionId, function: Id) {
        self.debug.leave_block();
        let declaration = &self.module.functions[id].declaration;
        let Some(position) =
            self.options.debug.non_semantic.then(|| self.sources.position(declaration.location)).flatten()
        else {
            return;
        };
        let (file, name, void) =
            (self.file_of(position), self.out.string(&self.names[declaration.name]), self.type_id(Type::VOID));
        let [line, column, flags] = [position.line, position.column, IS_PUBLIC].map(|number| self.u32_id(number));
        let signature = self.debug_global(Debug::DebugTypeFunction, &[flags, void]);
        self.debug.scope = self.debug_global(
            Debug::DebugFunction,
            &[name, signature, file, line, column, self.debug.unit, name, flags, line],
        );
        self.debug_code(Debug::DebugFunctionDefinition, &[self.debug.scope, function]);
        if self.entry.index.is_some_and(|index| self.module.entries[index].main.function == id) {
            let (compiler, arguments) = (self.out.string("hlslc"), self.out.string(""));
            self.debug_global(Debug::DebugEntryPoint, &[self.debug.scope, self.debug.unit, compiler, arguments]);
        }
    }

    /// Says where the next instruction comes from, if that is another line.
    #[inline]
    pub(super) fn mark_line(&mut self) {
        if self.options.debug.lines
            && let Some(position) = self.sources.position(self.origin.location)
        {
            self.mark_position(position);
        }
    }

    fn mark_position(&mut self, position: Position) {
        let file = self.file_of(position);
        if std::mem::replace(&mut self.debug.line, (file, position.line)) == (file, position.line) {
            return;
        } else if !self.options.debug.non_semantic {
            return self.code.push(Op::Line, &[file, position.line, position.column]);
        }
        if !std::mem::replace(&mut self.debug.has_scope, true) && self.debug.scope != NO_ID {
            self.debug_code(Debug::DebugScope, &[self.debug.scope]);
        }
        let [line, column] = [position.line, position.column].map(|number| self.u32_id(number));
        self.debug_code(Debug::DebugLine, &[file, line, line, column, column]);
    }
}
