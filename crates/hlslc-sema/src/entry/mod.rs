//! Entry points and exports: finding them, checking their attributes, and checking the bodies that they reach.

mod clip_planes;
mod parameters;
mod restriction;

pub(crate) use clip_planes::PLANE;
pub(crate) use restriction::Restriction;

use crate::checker::Checker;
use crate::limits::MAX_DEPENDENCY_DEPTH;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, Want};
use crate::suggest::hint;
use crate::tree::{Entry, Export, FunctionId};
use cranelift_entity::SecondaryMap;
use hlslc_lang::{EntryAttributes, NodeLaunch, Object, Stage, Type};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Modifiers, Reported, Result};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    NotYet,
    Open,
    Done,
}

/// One name of `-exports`.
struct ExportRequest {
    name: Name,
    function: Name,
    is_met: bool,
}

/// The `f` of `\01?f@@YAXXZ`; any other name as it is.
fn unmangled(name: &str) -> &str {
    name.split_once('?').and_then(|(_, rest)| rest.split_once('@')).map_or(name, |(plain, _)| plain)
}

impl Checker<'_> {
    pub fn entry_points(&mut self) {
        if self.options.profile.stage == Stage::Library {
            self.library();
        } else if let Ok(function) = self.main_function() {
            let name = self.program.functions[function].declaration.name;
            let _ = self.add_entry(function, self.options.profile.stage, name);
        }
        let entries =
            self.program.entries.iter().flat_map(|entry| [Some(entry.function), entry.patch_constant_function]);
        let roots: Vec<_> =
            entries.flatten().chain(self.program.exports.iter().map(|export| export.function)).collect();
        let mut visits = SecondaryMap::new();
        for root in roots {
            self.reach(root, &mut visits);
        }
        while let Some((callee, _)) = self.global_calls.pop() {
            self.reach(callee, &mut visits);
        }
        self.check_waiting_bodies();
        self.check_restrictions();
        self.check_hull_calls();
    }

    /// `root` and the functions that it reaches, once their bodies have been checked.
    fn reached_from(&self, root: FunctionId) -> FxHashSet<FunctionId> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![root]);
        while let Some(function) = waiting.pop() {
            if reached.insert(function) {
                waiting.extend(self.routines[function].calls.iter().map(|&(callee, _)| callee));
            }
        }
        reached
    }

    /// The two phases of a hull shader cannot call each other.
    fn check_hull_calls(&mut self) {
        let pairs =
            self.program.entries.iter().filter_map(|entry| Some((entry.function, entry.patch_constant_function?)));
        for (hull, patch) in pairs.collect::<Vec<_>>() {
            if self.reached_from(hull).contains(&patch) || self.reached_from(patch).contains(&hull) {
                let [hull, patch] = [hull, patch].map(|function| &self.program.functions[function].declaration);
                self.report(hull.location, Message::HullPhasesCall(hull.name, patch.name));
            }
        }
    }

    /// The defined functions of a name such as `main` or `space::main`.
    fn defined_functions(&mut self, name: &str) -> Vec<FunctionId> {
        let mut entity = Some(Entity::Namespace(ScopeId::GLOBAL));
        for part in name.split("::") {
            let Some(Entity::Namespace(scope)) = entity else { return Vec::new() };
            entity = self.names.find(part).and_then(|part| self.lookup_in(scope, part, Want::Anything));
        }
        let Some(Entity::Functions(set)) = entity else { return Vec::new() };
        self.functions_of(set).into_iter().filter(|&function| self.routines[function].body.is_some()).collect()
    }

    fn main_function(&mut self) -> Result<FunctionId> {
        let name = self.options.entry;
        match self.defined_functions(name)[..] {
            [only] => Ok(only),
            [_, second, ..] => self
                .fail(self.program.functions[second].declaration.location, Message::EntryOverloaded(name.to_owned())),
            [] if self.diagnostics.has_errors() => Err(Reported),
            [] => {
                let known = self
                    .overloads
                    .iter()
                    .map(|overload| &self.names[self.tokens[overload.name_position as usize].name]);
                self.fail(self.sources.main_start(), Message::EntryMissing(name.to_owned(), hint(name, known)))
            }
        }
    }

    fn library(&mut self) {
        let mut functions: Vec<_> = self
            .routines
            .iter()
            .filter_map(|(id, it)| Some((it.body.filter(|it| !it.in_template)?.position, id)))
            .collect();
        functions.sort();
        let mut requests = self.export_requests();
        let is_requested = !requests.is_empty() && !self.options.export_shaders_only && !self.options.spirv;
        for (_, function) in functions {
            let (routine, own) = (&self.routines[function], self.program.functions[function].declaration.name);
            let stage = routine.attributes.as_ref().and_then(|attributes| attributes.entry.stage);
            let is_external =
                self.options.external_linkage && !routine.linkage.intersects(Modifiers::STATIC | Modifiers::INLINE);
            let is_exported = routine.linkage.contains(Modifiers::EXPORT) || is_external || !requests.is_empty();
            if stage.is_none() && (!is_exported || self.options.export_shaders_only) {
                continue;
            }
            let mut names = if requests.is_empty() { vec![own] } else { Vec::new() };
            for request in requests.iter_mut().filter(|request| request.function == own) {
                request.is_met = true;
                names.push(request.name);
            }
            for name in names {
                if let Some(stage) = stage {
                    let _ = self.add_entry(function, stage, name);
                }
                // A shader that `-exports` names can also be called as a function, unless it is one already.
                if stage.is_none_or(|stage| is_requested && !stage.is_ray_tracing() && stage != Stage::Node) {
                    self.program.exports.push(Export { function, rename: (name != own).then_some(name) });
                }
            }
        }
        for request in requests.into_iter().filter(|request| !request.is_met) {
            self.report(self.sources.main_start(), Message::ExportMissing(request.function));
        }
    }

    fn export_requests(&mut self) -> Vec<ExportRequest> {
        let mut requests = Vec::new();
        for item in self.options.exports.iter().flat_map(|list| list.split(';')).filter(|item| !item.is_empty()) {
            let (names, function) = item.split_once('=').unwrap_or((item, item));
            let function = self.names.intern(unmangled(function));
            let request = |name| ExportRequest { name: self.names.intern(unmangled(name)), function, is_met: false };
            requests.extend(names.split(',').map(request));
        }
        requests
    }

    fn add_entry(&mut self, function: FunctionId, stage: Stage, name: Name) -> Result<()> {
        let all = self.routines[function].attributes.as_deref().cloned().unwrap_or_default();
        let location = self.program.functions[function].declaration.location;
        if let Some(other) = all.entry.stage.filter(|&other| other != stage) {
            return self.fail(all.stage_location, Message::StageDiffers(name, other.name(), stage.name()));
        }
        let patch = all.patch_constant_function.filter(|_| stage == Stage::Hull);
        let patch_constant_function =
            patch.map(|(name, location)| self.patch_constant_function(name, location)).transpose()?;
        if let Some(missing) =
            missing_attribute(stage, &all.entry, patch_constant_function.is_some(), self.options.spirv)
        {
            return self.fail(location, Message::EntryAttributeMissing(stage.name(), missing));
        }
        if (stage.is_ray_tracing() || stage == Stage::Node) && self.program.functions[function].result != Type::VOID {
            return self.fail(location, Message::EntryResult(stage.name()));
        }
        let function = match all.clip_planes {
            Some((planes, _)) if stage == Stage::Vertex => self.with_clip_planes(function, &planes, location)?,
            Some((_, location)) => {
                return self.fail(location, Message::AttributeNeedsStage("clipplanes".to_owned(), "vertex"));
            }
            None => function,
        };
        let entry = Entry { name, stage, function, patch_constant_function, attributes: all.entry };
        self.check_parameters(&entry)?;
        self.program.entries.push(entry);
        Ok(())
    }

    /// Among overloads, the last one that could be a patch constant function is taken.
    fn patch_constant_function(&mut self, name: String, location: Location) -> Result<FunctionId> {
        let candidates = self.defined_functions(&name);
        let is_likely = |&function: &FunctionId| {
            let function = &self.program.functions[function];
            let takes_stream =
                |&local| matches!(self.as_object(self.program.locals[local].ty), Some(Object::Stream { .. }));
            !function.result.is_numeric() && !function.parameters.iter().any(takes_stream)
        };
        let chosen = candidates.iter().copied().rfind(is_likely).or(candidates.last().copied());
        chosen.ok_or_else(|| self.report(location, Message::PatchFunctionMissing(name)))
    }

    /// Checks the bodies that `root` reaches, and refuses recursion.
    fn reach(&mut self, root: FunctionId, visits: &mut SecondaryMap<FunctionId, Visit>) {
        let mut path = vec![(root, 0)];
        while let Some((function, next)) = path.pop() {
            if next == 0 && std::mem::replace(&mut visits[function], Visit::Open) == Visit::Done {
                visits[function] = Visit::Done;
                continue;
            }
            self.check_body(function);
            let Some(&(callee, location)) = self.routines[function].calls.get(next) else {
                visits[function] = Visit::Done;
                continue;
            };
            path.push((function, next + 1));
            let declaration = &self.program.functions[callee].declaration;
            let (name, declared) = (declaration.name, declaration.location);
            if visits[callee] == Visit::Open {
                self.report(declared, Message::Recursion(name));
                self.note(location, Message::RecursiveCall);
            } else if path.len() > MAX_DEPENDENCY_DEPTH as usize {
                self.give_up(location, Message::CallsTooDeep(MAX_DEPENDENCY_DEPTH));
                return;
            } else {
                path.push((callee, 0));
            }
        }
    }
}

/// An attribute that `stage` needs and the entry point lacks.
fn missing_attribute(
    stage: Stage,
    entry: &EntryAttributes,
    has_patch_function: bool,
    spirv: bool,
) -> Option<&'static str> {
    use Stage::{Amplification, Compute, Domain, Geometry, Hull, Mesh};
    let is_group_node = stage == Stage::Node && entry.node.launch != Some(NodeLaunch::Thread);
    let needs = [
        (matches!(stage, Compute | Mesh | Amplification) || is_group_node, entry.threads.is_some(), "numthreads"),
        (stage == Geometry, entry.max_vertex_count.is_some(), "maxvertexcount"),
        (stage == Hull, has_patch_function, "patchconstantfunc"),
        (matches!(stage, Hull | Mesh), entry.output_topology.is_some(), "outputtopology"),
        (stage == Hull, entry.output_control_points.is_some(), "outputcontrolpoints"),
        (stage == Hull && !spirv, entry.partitioning.is_some(), "partitioning"),
        (stage == Domain || stage == Hull && !spirv, entry.domain.is_some(), "domain"),
    ];
    needs.into_iter().find(|&(is_needed, is_there, _)| is_needed && !is_there).map(|(.., name)| name)
}
