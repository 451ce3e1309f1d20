//! Function declarations: noting them, gathering them into overload sets, and checking their bodies.

use super::{Head, index_type};
use crate::checker::{Checker, Owner, Site};
use crate::limits::MAX_DEPENDENCY_DEPTH;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, Want};
use crate::template::FunctionTemplate;
use crate::tree::{ExprId, FunctionId, LocalId};
use hlslc_lang::intrinsic::Intrinsic;
use hlslc_lang::{EntryAttributes, LanguageVersion, Stage};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Modifiers, Path, Result, Segment, TypeKind};
use smallvec::SmallVec;

index_type!(OverloadSetId);
index_type!(OverloadId);

/// The functions of one name in one scope.
#[derive(Default)]
pub(crate) struct OverloadSet {
    pub members: SmallVec<[OverloadId; 2]>,
    pub has_templates: bool,
    /// The intrinsic of the same name, once a call has asked.
    pub intrinsic: Option<&'static [Intrinsic]>,
    /// How many members have had their signatures read. Once one has, later ones are read as they come.
    read_count: u32,
}

/// One declaration of a function.
pub(crate) struct Overload {
    /// At the declaration's first token.
    pub site: Site,
    pub name_position: u32,
    /// The token that opens the body.
    pub body: Option<u32>,
    /// The token from which it can be called.
    pub visible_from: u32,
    /// Nothing if it has not been read, had an error, or is a template.
    pub function: Option<FunctionId>,
    pub template: Option<Box<FunctionTemplate>>,
}

/// What the checker knows of a function, beside what the program holds.
#[derive(Clone, Default)]
pub(crate) struct Routine {
    pub body: Option<Site>,
    pub is_checked: bool,
    /// The default arguments, by their parameters' indices.
    pub defaults: Vec<(usize, Site)>,
    /// A method that leaves its object as it is.
    pub is_const: bool,
    /// Whether a parameter has an attribute, such as `maybe_unused`, that may excuse leaving it unwritten.
    pub may_skip_outputs: bool,
    /// The parameters that reach `GetAttributeAtVertex`.
    pub per_vertex: Vec<LocalId>,
    /// `static`, `inline` and `export`.
    pub linkage: Modifiers,
    pub attributes: Option<Box<FunctionAttributes>>,
    pub calls: Vec<(FunctionId, Location)>,
    /// For part of a template: where it was first called, and by which function.
    pub first_use: Option<(Location, Option<FunctionId>)>,
    /// How many instances led to this one.
    pub instance_depth: u32,
}

#[derive(Clone, Default)]
pub(crate) struct FunctionAttributes {
    pub entry: EntryAttributes,
    pub stage_location: Location,
    pub clip_planes: Option<(Vec<ExprId>, Location)>,
    pub patch_constant_function: Option<(String, Location)>,
    /// For `vk::ext_instruction`: an index among the program's inline instructions.
    pub instruction: Option<u16>,
    /// For `vk::ext_type_def`: the type's number. `instruction` holds the rest.
    pub defined_type: Option<u32>,
}

impl Checker<'_> {
    /// Passes over a function from its `(`, and tells whether it had a body.
    pub(super) fn function_declaration(&mut self, head: &Head, path: Path, name_position: u32) -> Result<bool> {
        let overload = self.note_function(head, path, name_position)?;
        let has_body = overload.body.is_some();
        let _ = match self.path_scope(&path) {
            Ok(None) if self.context.owner == Owner::Body => self.local_prototype(head, path.last, overload),
            Ok(None) => self.add_overload(head, path.last, overload).map(drop),
            Ok(Some(home)) => self.outside_definition(home, path.last, overload),
            Err(reported) => Err(reported),
        };
        Ok(has_body)
    }

    /// A prototype in a body declares a function of the nearest namespace.
    fn local_prototype(&mut self, head: &Head, name: Segment, mut overload: Overload) -> Result<()> {
        overload.site.scope = self.symbols.namespace(self.context.scope);
        let (set, _) = self.visit(overload.site, |checker| checker.add_overload(head, name, overload))?;
        if !matches!(self.declared_here(name.name, Want::Anything), Some(Entity::Functions(_))) {
            self.declare(name.name, name.location, Entity::Functions(set));
        }
        Ok(())
    }

    pub fn note_function(&mut self, head: &Head, path: Path, name_position: u32) -> Result<Overload> {
        let location = path.last.location;
        if matches!(head.ty.kind, TypeKind::Record(record) if self.tree[record].definition.is_some()) {
            return self.fail(head.ty.location, Message::StructInResult);
        }
        let body = self.parse(|parser| parser.skip_function())?.map(|range| range.start);
        if self.context.owner == Owner::Body && body.is_some() {
            return self.fail(location, Message::MisplacedDeclaration);
        }
        if self.tokens[name_position as usize].name == Name::OPERATOR {
            self.check_operator(path.last)?;
        }
        let visible_from = if let Owner::Record(_) = self.context.owner { 0 } else { name_position };
        Ok(Overload { site: self.site(head.start), name_position, body, visible_from, function: None, template: None })
    }

    fn check_operator(&mut self, name: Segment) -> Result<()> {
        self.require_version(LanguageVersion::V2021, "operator overloads", name.location)?;
        let symbol = &self.names[name.name]["operator".len()..];
        let assigns = symbol.ends_with('=') && !matches!(symbol, "==" | "!=" | "<=" | ">=");
        if assigns || matches!(symbol, "++" | "--" | "->" | "->*") {
            return self.fail(name.location, Message::OperatorNotOverloadable(name.name));
        }
        if !matches!(self.context.owner, Owner::Record(_)) && self.is_before(LanguageVersion::V202x) {
            return self.fail(name.location, Message::OperatorOutsideStruct(name.name));
        }
        Ok(())
    }

    /// The set that functions called `name` join in the scope being filled.
    fn overload_set(&mut self, name: Segment) -> Result<OverloadSetId> {
        match self.declared_here(name.name, Want::Anything) {
            Some(Entity::Functions(set)) => return Ok(set),
            Some(other) if !self.is_tag(other) => return Err(self.redefinition(name.name, name.location, other)),
            _ => {}
        }
        let set = OverloadSetId::push(&mut self.overload_sets, OverloadSet::default());
        self.bind(name.name, Entity::Functions(set));
        Ok(set)
    }

    pub fn add_overload(
        &mut self,
        head: &Head,
        name: Segment,
        overload: Overload,
    ) -> Result<(OverloadSetId, OverloadId)> {
        let id = self.overload_set(name)?;
        let set = &mut self.overload_sets[id.index()];
        set.has_templates |= overload.template.is_some();
        let added = OverloadId::push(&mut self.overloads, overload);
        set.members.push(added);
        let is_wanted = set.read_count > 0
            || self.is_always_checked(name.location)
            || self.options.profile.stage == Stage::Library && self.may_be_exported(head);
        if is_wanted {
            self.read_signatures(id);
        }
        Ok((id, added))
    }

    fn may_be_exported(&self, head: &Head) -> bool {
        self.options.external_linkage
            || !self.options.exports.is_empty()
            || head.ty.modifiers.contains(Modifiers::EXPORT)
            || !head.attributes.is_empty()
    }

    /// `using other::name;`
    pub(super) fn use_functions(&mut self, from: OverloadSetId, name: Segment) {
        let Ok(id) = self.overload_set(name) else { return };
        self.read_signatures(from);
        self.read_signatures(id);
        let OverloadSet { ref members, has_templates, .. } = self.overload_sets[from.index()];
        let members = members.clone();
        let set = &mut self.overload_sets[id.index()];
        set.members.extend(members);
        set.has_templates |= has_templates;
        set.read_count = set.members.len() as u32;
    }

    /// Reads the signatures of a set's members that are not templates.
    pub fn read_signatures(&mut self, id: OverloadSetId) {
        loop {
            let set = &mut self.overload_sets[id.index()];
            let Some(&member) = set.members.get(set.read_count as usize) else { return };
            set.read_count += 1;
            let Overload { site, name_position, body, ref template, .. } = self.overloads[member.index()];
            if template.is_none() {
                let signature = self.visit(site, |checker| checker.signature(name_position, body));
                let function = signature.and_then(|signature| match self.matching_function(id, &signature) {
                    Some(earlier) => self.redeclare(earlier, signature).map(|()| earlier),
                    None => Ok(self.add_function(signature)),
                });
                self.overloads[member.index()].function = function.ok();
            }
        }
    }

    /// The functions of a set, once each, whether or not they are in sight.
    pub fn functions_of(&mut self, set: OverloadSetId) -> SmallVec<[FunctionId; 4]> {
        self.read_signatures(set);
        let mut functions = SmallVec::new();
        for member in &self.overload_sets[set.index()].members {
            functions.extend(self.overloads[member.index()].function.filter(|function| !functions.contains(function)));
        }
        functions
    }

    /// `float S::f() { ... }`
    fn outside_definition(&mut self, home: ScopeId, name: Segment, overload: Overload) -> Result<()> {
        let Some(Entity::Functions(set)) = self.symbols.find(home, name.name, Want::Anything, u32::MAX) else {
            return self.fail(name.location, Message::NoSuchDeclaration(name.name));
        };
        self.read_signatures(set);
        let site = Site { scope: self.symbols.transplant(overload.site.scope, home), ..overload.site };
        let signature = self.visit(site, |checker| checker.signature(overload.name_position, overload.body))?;
        match self.matching_function(set, &signature) {
            Some(declared) => self.redeclare(declared, signature),
            None => self.fail(name.location, Message::NoSuchDeclaration(name.name)),
        }
    }

    /// Notes a call. A template's body in the main file is checked once something calls it.
    pub fn note_call(&mut self, callee: FunctionId, location: Location) {
        match self.context.function {
            _ if self.context.is_quiet || self.context.is_unevaluated => return,
            Some(caller) => self.routines[caller].calls.push((callee, location)),
            None => self.global_calls.push((callee, location)),
        }
        let depth = self.context.function.map_or(0, |caller| self.routines[caller].instance_depth + 1);
        if depth > MAX_DEPENDENCY_DEPTH {
            self.give_up(location, Message::DependenciesTooDeep(MAX_DEPENDENCY_DEPTH));
        }
        let routine = &mut self.routines[callee];
        if routine.body.is_some_and(|body| body.in_template) && routine.first_use.is_none() {
            (routine.first_use, routine.instance_depth) = (Some((location, self.context.function)), depth);
            if self.is_always_checked(self.program.functions[callee].declaration.location) {
                self.waiting_bodies.push(callee);
            }
        }
    }

    pub fn check_waiting_bodies(&mut self) {
        while !self.waiting_bodies.is_empty() {
            for function in std::mem::take(&mut self.waiting_bodies) {
                self.check_body(function);
            }
        }
    }

    /// Checks a function's body, unless that is done or it has none.
    pub fn check_body(&mut self, function: FunctionId) {
        let Routine { body: Some(site), is_checked: false, .. } = self.routines[function] else { return };
        self.routines[function].is_checked = true;
        let _ = self.visit(site, |checker| checker.function_body(function));
    }
}
