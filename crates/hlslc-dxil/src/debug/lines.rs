//! Gives each instruction its line, its function, and the calls at which that was inlined.

use hlslc_ir::{Function, Origin};
use hlslc_source::{Location, Position, Sources};
use rustc_hash::FxHashMap;

use crate::llvm::{self, DebugKind, DebugLocation, MetadataId};
use crate::metadata::PRODUCER;
use crate::program::{Program, RoutineRole};
use crate::symbols::Symbols;

const C_PLUS_PLUS: u32 = 4;
const FULL_DEBUG: u32 = 1;
const PROTOTYPED: u32 = 256;
/// How a linker treats a module flag that differs.
const WARN_ON_CONFLICT: u32 = 2;

/// A path, and a line and a column in it.
type Place<'a> = (&'a str, u32, u32);

struct LineWriter<'a> {
    program: &'a Program<'a>,
    sources: &'a Sources,
    module: &'a mut llvm::Module,
    /// Where each source function starts, in order.
    starts: Vec<(Place<'a>, &'a Function)>,
    files: FxHashMap<&'a str, MetadataId>,
    subprograms: FxHashMap<Place<'a>, MetadataId>,
    /// All subprograms, in the order in which they were made.
    listed: Vec<MetadataId>,
    calls: FxHashMap<(MetadataId, u32, u32, MetadataId), MetadataId>,
    signature: MetadataId,
}

/// `origins` has those of each routine's instructions.
pub fn add_lines<'a>(symbols: &'a mut Symbols, sources: &'a Sources, origins: &[Vec<Origin>]) {
    let (program, module) = (symbols.program, &mut symbols.llvm);
    let types = module.md_node(&[MetadataId::NULL]);
    let signature = module.md_debug(DebugKind::SubroutineType, false, &[("types", types.0)]);
    let functions = program.module.functions.values().filter(|function| !function.declaration.name.is_empty());
    let mut starts: Vec<_> =
        functions.filter_map(|function| Some((place(sources, function.declaration.location)?, function))).collect();
    starts.sort_by_key(|(start, _)| *start);
    let (files, subprograms, calls) = Default::default();
    let mut writer =
        LineWriter { program, sources, module, starts, files, subprograms, listed: Vec::new(), calls, signature };
    for ((routine, function), origins) in program.routines.iter().zip(&symbols.routines).zip(origins) {
        if routine.role != RoutineRole::Import {
            writer.routine(program.function(routine), *function, origins);
        }
    }
    writer.finish();
}

fn place(sources: &Sources, location: Location) -> Option<Place<'_>> {
    sources.position(sources.file_location(location)).map(|Position { path, line, column, .. }| (path, line, column))
}

impl<'a> LineWriter<'a> {
    fn file(&mut self, path: &'a str) -> MetadataId {
        *self.files.entry(path).or_insert_with(|| {
            let name = self.module.md_string(path);
            self.module.md_debug(DebugKind::File, false, &[("filename", name.0)])
        })
    }

    fn subprogram(&mut self, name: &str, (path, line, _): Place<'a>, function: MetadataId) -> MetadataId {
        let (file, name) = (self.file(path).0, self.module.md_string(name).0);
        let place = [("scope", file), ("file", file), ("line", line), ("scopeLine", line)];
        let kind = [
            ("name", name),
            ("type", self.signature.0),
            ("isDefinition", 1),
            ("flags", PROTOTYPED),
            ("function", function.0),
        ];
        self.listed.push(self.module.md_debug(DebugKind::Subprogram, true, &[&place[..], &kind].concat()));
        self.listed[self.listed.len() - 1]
    }

    /// The start of the last function that starts before a place, and its name; or those of the file's own scope.
    fn enclosing(&self, at: Place<'a>) -> (Place<'a>, &'a str) {
        let before = self.starts[..self.starts.partition_point(|(start, _)| *start <= at)]
            .last()
            .filter(|(start, _)| start.0 == at.0);
        before.map_or(((at.0, 1, 1), "<file>"), |(start, function)| {
            (*start, &self.program.names[function.declaration.name])
        })
    }

    fn inlined_scope(&mut self, at: Place<'a>) -> MetadataId {
        let (start, name) = self.enclosing(at);
        let scope =
            self.subprograms.get(&start).copied().unwrap_or_else(|| self.subprogram(name, start, MetadataId::NULL));
        *self.subprograms.entry(start).or_insert(scope)
    }

    fn routine(&mut self, source: &Function, function: llvm::Value, origins: &[Origin]) {
        let Some(start) = place(self.sources, source.declaration.location) else { return };
        let symbol = self.module.md_value(function);
        let own = self.subprogram(&self.program.names[source.declaration.name], start, symbol);
        let mut known = FxHashMap::default();
        let locations = origins
            .iter()
            .map(|origin| Some(*known.entry(*origin).or_insert_with(|| self.location(*origin, start, own))));
        let locations = locations.collect();
        self.module.functions[function.index()]
            .body
            .iter_mut()
            .zip([locations])
            .for_each(|(body, all)| body.locations = all);
    }

    /// Follows the calls from the routine, whose scope is `own`, down to an instruction.
    fn location(&mut self, origin: Origin, start: Place<'a>, own: MetadataId) -> DebugLocation {
        let chain = [origin.location].into_iter().chain(self.program.module.callers(origin));
        // An entry point's root calls its source function from that function's own name.
        let mut chain: Vec<_> =
            chain.filter_map(|location| place(self.sources, location)).filter(|at| *at != start).collect();
        let (_, line, column) = chain.pop_if(|outermost| self.enclosing(*outermost).0 == start).unwrap_or(start);
        chain.into_iter().rev().fold(
            DebugLocation { line, column, scope: own, inlined_at: MetadataId::NULL },
            |call, at| {
                let inlined_at =
                    *self.calls.entry((call.scope, call.line, call.column, call.inlined_at)).or_insert_with(|| {
                        let fields = [
                            ("line", call.line),
                            ("column", call.column),
                            ("scope", call.scope.0),
                            ("inlinedAt", call.inlined_at.0),
                        ];
                        self.module.md_debug(DebugKind::Location, true, &fields)
                    });
                DebugLocation { line: at.1, column: at.2, scope: self.inlined_scope(at), inlined_at }
            },
        )
    }

    fn finish(mut self) {
        let sources = self.sources;
        let main =
            sources.files().map(|file| sources.path(file)).find(|path| !path.starts_with('<')).unwrap_or_default();
        let (file, module) = (self.file(main), self.module);
        let fields = [
            ("language", C_PLUS_PLUS),
            ("file", file.0),
            ("producer", module.md_string(PRODUCER).0),
            ("isOptimized", (!self.program.options.optimizations_disabled).into()),
            ("emissionKind", FULL_DEBUG),
            ("enums", module.md_node(&[]).0),
            ("subprograms", module.md_node(&self.listed).0),
        ];
        let unit = module.md_debug(DebugKind::CompileUnit, true, &fields);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let operands = [module.md_i32(WARN_ON_CONFLICT), module.md_string(name), module.md_i32(version)];
            module.md_node(&operands)
        });
        module.name_metadata("llvm.dbg.cu", &[unit]);
        module.name_metadata("llvm.module.flags", &flags);
    }
}
