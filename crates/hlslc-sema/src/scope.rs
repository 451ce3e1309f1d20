//! Scopes, what names stand for, and looking them up.

use crate::built_in::BuiltIn;
use crate::checker::{Checker, Owner};
use crate::declare::{ConstantId, OverloadSetId, RecordId};
use crate::messages::Message;
use crate::template::TemplateId;
use crate::tree::{GlobalId, LocalId};
use crate::types::Qualified;
use hlslc_lang::{Constant, Type, TypeKind};
use hlslc_source::{Location, Name, Names};
use hlslc_syntax::{NameKind, Path, Reported, Result, Segment};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// A scalar constant, an enumerator or a template's value argument.
    Constant(Constant, Type),
    Deferred(ConstantId),
    String(Name),
    /// A field of the struct whose scope this is, or of a base.
    Field(Type),
    Functions(OverloadSetId),
    Type(Qualified),
    Record(RecordId),
    Template(TemplateId),
    Namespace(ScopeId),
    /// A template's parameter, while the template itself is being read.
    Parameter {
        index: u32,
        is_type: bool,
    },
    BuiltIn(BuiltIn),
    /// Its declaration had an error.
    Invalid,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct ScopeId(u32);

impl ScopeId {
    /// Around the global scope. Its names are entered when they are first looked up, as are those of `vk` and `std`.
    pub const BUILT_IN: ScopeId = ScopeId(0);
    pub const VULKAN: ScopeId = ScopeId(1);
    pub const STANDARD: ScopeId = ScopeId(2);
    pub const GLOBAL: ScopeId = ScopeId(3);
}

#[derive(Clone, Debug)]
pub(crate) enum ScopeKind {
    Namespace,
    Record(RecordId),
    Enumeration,
    /// A template's parameters, or the local names that a local struct sees.
    Bindings(Vec<(Name, Entity)>),
}

pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// Empty if it is no part of qualified names.
    pub name: Name,
    /// The namespaces of its `using namespace` directives, and theirs.
    pub used: Vec<ScopeId>,
}

const NONE: u32 = u32::MAX;

struct Binding {
    entity: Entity,
    /// The token from which it can be seen.
    position: u32,
    /// The binding that it hides: a variable may have the name of a struct.
    previous: u32,
}

struct LocalBinding {
    name: Name,
    entity: Entity,
    /// The index of the local that it hides, plus one.
    hidden: u32,
    /// Declared by a `for` before HLSL 2021, so that it may be declared again.
    has_leaked: bool,
}

pub(crate) struct Symbols {
    scopes: Vec<Scope>,
    latest: FxHashMap<(ScopeId, Name), u32>,
    bindings: Vec<Binding>,
    /// The names of the open blocks, innermost last.
    locals: Vec<LocalBinding>,
    /// For each name, the index of its innermost local plus one.
    innermost: Vec<u32>,
}

/// Whether a lookup passes over variables and functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Anything,
    TypeOrNamespace,
}

impl Want {
    fn takes(self, entity: Entity) -> bool {
        use Entity::*;
        self == Want::Anything
            || matches!(
                entity,
                Type(_) | Record(_) | Template(_) | Namespace(_) | Parameter { .. } | BuiltIn(_) | Invalid
            )
    }
}

impl Symbols {
    pub fn new(names: &mut Names, token_count: usize) -> Symbols {
        let expected = token_count / 64 + 16;
        let mut symbols = Symbols {
            scopes: Vec::new(),
            latest: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
            bindings: Vec::with_capacity(expected),
            locals: Vec::new(),
            innermost: vec![0; names.count()],
        };
        symbols.add_scope(None, ScopeKind::Namespace, Name::EMPTY);
        symbols.add_scope(Some(ScopeId::GLOBAL), ScopeKind::Namespace, Name::VK);
        symbols.add_scope(Some(ScopeId::GLOBAL), ScopeKind::Namespace, Name::STD);
        symbols.add_scope(Some(ScopeId::BUILT_IN), ScopeKind::Namespace, Name::EMPTY);
        symbols
    }

    pub fn add_scope(&mut self, parent: Option<ScopeId>, kind: ScopeKind, name: Name) -> ScopeId {
        self.scopes.push(Scope { parent, kind, name, used: Vec::new() });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn add_bindings(&mut self, parent: ScopeId, bindings: Vec<(Name, Entity)>) -> ScopeId {
        self.add_scope(Some(parent), ScopeKind::Bindings(bindings), Name::EMPTY)
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    /// `from` and the scopes around it.
    pub fn chain(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |&id| self.scope(id).parent)
    }

    /// The namespace or record that declarations in `scope` belong to.
    pub fn home(&self, scope: ScopeId) -> ScopeId {
        let is_home = |&id: &ScopeId| !matches!(self.scope(id).kind, ScopeKind::Bindings(_));
        self.chain(scope).find(is_home).unwrap_or(ScopeId::GLOBAL)
    }

    pub fn namespace(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&id| matches!(self.scope(id).kind, ScopeKind::Namespace)).unwrap_or(ScopeId::GLOBAL)
    }

    /// Whether the innermost declaration of `name` around `scope` is a template's parameter.
    pub fn is_parameter(&self, scope: ScopeId, name: Name) -> bool {
        let declares = |&id: &ScopeId| self.find(id, name, Want::Anything, u32::MAX).is_some();
        self.chain(scope).find(declares).is_some_and(|id| matches!(self.scope(id).kind, ScopeKind::Bindings(_)))
    }

    /// The names of the namespaces and records around what `scope` declares, outermost first.
    pub fn qualifiers(&self, scope: ScopeId) -> Vec<Name> {
        let mut names: Vec<_> =
            self.chain(scope).map(|id| self.scope(id).name).filter(|name| !name.is_empty()).collect();
        names.reverse();
        names
    }

    /// A scope inside `home` with the template parameters that `scope` has, for a member declared outside its home.
    pub fn transplant(&mut self, scope: ScopeId, home: ScopeId) -> ScopeId {
        match self.scope(scope) {
            Scope { kind: ScopeKind::Bindings(bindings), parent: Some(parent), .. } => {
                let (bindings, parent) = (bindings.clone(), *parent);
                let parent = self.transplant(parent, home);
                self.add_bindings(parent, bindings)
            }
            _ => home,
        }
    }

    pub fn use_namespace(&mut self, scope: ScopeId, namespace: ScopeId) {
        let mut added = self.scope(namespace).used.clone();
        added.push(namespace);
        let used = &mut self.scopes[scope.0 as usize].used;
        added.retain(|id| !used.contains(id));
        used.extend(added);
    }

    pub fn bind(&mut self, scope: ScopeId, name: Name, entity: Entity, position: u32) {
        if let ScopeKind::Bindings(bindings) = &mut self.scopes[scope.0 as usize].kind {
            return bindings.push((name, entity));
        }
        let previous = self.latest.insert((scope, name), self.bindings.len() as u32).unwrap_or(NONE);
        self.bindings.push(Binding { entity, position, previous });
    }

    /// What `scope` itself declares as `name` before the token `horizon`.
    pub fn find(&self, scope: ScopeId, name: Name, want: Want, horizon: u32) -> Option<Entity> {
        if let ScopeKind::Bindings(bindings) = &self.scope(scope).kind {
            return bindings.iter().rev().find(|&&(bound, entity)| bound == name && want.takes(entity)).map(|b| b.1);
        }
        let mut index = *self.latest.get(&(scope, name))?;
        while let Some(binding) = self.bindings.get(index as usize) {
            if binding.position <= horizon && want.takes(binding.entity) {
                return Some(binding.entity);
            }
            index = binding.previous;
        }
        None
    }

    pub fn local_count(&self) -> u32 {
        self.locals.len() as u32
    }

    pub fn bind_local(&mut self, name: Name, entity: Entity) {
        if name.index() >= self.innermost.len() {
            self.innermost.resize(name.index() + 1, 0);
        }
        let hidden = std::mem::replace(&mut self.innermost[name.index()], self.locals.len() as u32 + 1);
        self.locals.push(LocalBinding { name, entity, hidden, has_leaked: false });
    }

    pub fn drop_locals(&mut self, floor: u32) {
        while self.locals.len() > floor as usize
            && let Some(local) = self.locals.pop()
        {
            self.innermost[local.name.index()] = local.hidden;
        }
    }

    pub fn leak_locals(&mut self, floor: u32) {
        self.locals[floor as usize..].iter_mut().for_each(|local| local.has_leaked = true);
    }

    fn find_local(&self, name: Name, want: Want, floor: u32) -> Option<&LocalBinding> {
        let mut next = *self.innermost.get(name.index())?;
        while next > floor {
            let local = &self.locals[next as usize - 1];
            if want.takes(local.entity) {
                return Some(local);
            }
            next = local.hidden;
        }
        None
    }

    pub fn locals_from(&self, floor: u32) -> impl Iterator<Item = (Name, Entity)> {
        self.locals[floor as usize..].iter().map(|local| (local.name, local.entity))
    }

    /// Every name that a namespace, record or enum declares, with its scope.
    pub fn declared_names(&self) -> impl Iterator<Item = (ScopeId, Name)> {
        self.latest.keys().copied()
    }
}

impl Checker<'_> {
    /// What the scope being filled already has under `name`.
    pub fn declared_here(&self, name: Name, want: Want) -> Option<Entity> {
        match self.context.owner {
            Owner::Body => self.symbols.find_local(name, want, self.context.block_floor).map(|local| local.entity),
            _ => self.symbols.find(self.symbols.home(self.context.scope), name, want, u32::MAX),
        }
    }

    /// Enters a name into the scope being filled, whatever is there.
    pub fn bind(&mut self, name: Name, entity: Entity) {
        match self.context.owner {
            Owner::Body => self.symbols.bind_local(name, entity),
            Owner::Record(_) => self.symbols.bind(self.symbols.home(self.context.scope), name, entity, 0),
            _ => self.symbols.bind(self.symbols.home(self.context.scope), name, entity, self.cursor.position),
        }
    }

    /// Enters a name, and reports it if the scope has it already.
    pub fn declare(&mut self, name: Name, location: Location, entity: Entity) {
        match (self.declared_here(name, Want::Anything), entity) {
            (None | Some(Entity::Invalid), _) | (_, Entity::Invalid) => {}
            (Some(Entity::Type(old)), Entity::Type(new)) if old.ty == new.ty => {}
            (Some(Entity::Record(old)), Entity::Type(new)) if self.records[old.index()].ty == Some(new.ty) => return,
            (Some(old), _) if self.is_tag(old) && !Want::TypeOrNamespace.takes(entity) => {}
            (Some(_), _) if self.has_leaked(name) => drop(self.report(location, Message::ForRedefinition(name))),
            (Some(old), _) => drop(self.redefinition(name, location, old)),
        }
        self.bind(name, entity);
    }

    /// Whether this is a struct or an enum, whose name a variable or function may share.
    pub fn is_tag(&self, entity: Entity) -> bool {
        match entity {
            Entity::Type(named) => matches!(self.kind(named.ty), TypeKind::Enum { .. }),
            _ => matches!(entity, Entity::Record(_)),
        }
    }

    fn has_leaked(&self, name: Name) -> bool {
        let local = self.symbols.find_local(name, Want::Anything, self.context.block_floor);
        local.is_some_and(|local| local.has_leaked || self.context.enclosing.is_leaking_initializer)
    }

    pub fn redefinition(&mut self, name: Name, location: Location, old: Entity) -> Reported {
        self.report(location, Message::Redefinition(name));
        let earlier = match old {
            Entity::Local(local) => self.program.locals[local].declaration.location,
            Entity::Global(global) => self.program.globals[global].declaration.location,
            Entity::Record(record) => self.records[record.index()].location,
            _ => return Reported,
        };
        self.note(earlier, Message::EarlierDeclaration)
    }

    /// What an unqualified name means here.
    pub fn lookup(&mut self, name: Name, want: Want) -> Option<Entity> {
        if let Some(local) = self.symbols.find_local(name, want, self.context.body_floor) {
            return Some(local.entity);
        }
        let mut scope = self.context.scope;
        loop {
            if let Some(entity) = self.lookup_in(scope, name, want) {
                return Some(entity);
            }
            scope = self.symbols.scope(scope).parent?;
        }
    }

    /// What `scope::name` means.
    pub fn lookup_in(&mut self, scope: ScopeId, name: Name, want: Want) -> Option<Entity> {
        if let Some(entity) = self.lookup_own(scope, name, want) {
            return Some(entity);
        }
        if let ScopeKind::Record(record) = self.symbols.scope(scope).kind {
            return self.lookup_member(record, name, want);
        }
        let count = self.symbols.scope(scope).used.len();
        (0..count).find_map(|index| self.lookup_own(self.symbols.scope(scope).used[index], name, want))
    }

    fn lookup_own(&mut self, scope: ScopeId, name: Name, want: Want) -> Option<Entity> {
        let found = self.symbols.find(scope, name, want, self.context.horizon);
        if found.is_some() || scope.0 >= ScopeId::GLOBAL.0 {
            return found;
        }
        let entity = self.built_in(scope, name)?;
        self.symbols.bind(scope, name, entity, 0);
        want.takes(entity).then_some(entity)
    }

    fn lookup_member(&mut self, record: RecordId, name: Name, want: Want) -> Option<Entity> {
        let ty = self.records[record.index()].ty?;
        if want == Want::Anything && self.own_field(ty, name).is_some() {
            return Some(Entity::Field(ty));
        }
        let bases: SmallVec<[ScopeId; 2]> = self.bases(ty).filter_map(|base| self.record_scope(base)).collect();
        bases.into_iter().find_map(|base| self.lookup_in(base, name, want))
    }

    /// The scope that the qualifiers of `path` name, if it has any.
    pub fn path_scope(&mut self, path: &Path) -> Result<Option<ScopeId>> {
        let mut scope = path.global.then_some(ScopeId::GLOBAL);
        for segment in path.qualifiers.iter() {
            let segment = self.tree[segment];
            let entity = self.lookup_segment(scope, segment, Want::TypeOrNamespace)?;
            scope = Some(self.scope_of(entity, segment)?);
        }
        Ok(scope)
    }

    fn scope_of(&mut self, entity: Entity, segment: Segment) -> Result<ScopeId> {
        if let Entity::Namespace(scope) = entity {
            return Ok(scope);
        }
        let ty = self.named_type(entity, segment)?.ty;
        if let TypeKind::Enum { id, .. } = self.kind(ty) {
            return Ok(self.enumerations[id as usize].scope);
        }
        self.complete(ty);
        self.record_scope(ty).ok_or_else(|| self.report(segment.location, Message::NoScope(ty)))
    }

    fn find_segment(&mut self, scope: Option<ScopeId>, name: Name, want: Want) -> Option<Entity> {
        match scope {
            None => self.lookup(name, want),
            Some(ScopeId::GLOBAL) => {
                self.lookup_in(ScopeId::GLOBAL, name, want).or_else(|| self.lookup_in(ScopeId::BUILT_IN, name, want))
            }
            Some(scope) => self.lookup_in(scope, name, want),
        }
    }

    pub fn lookup_segment(&mut self, scope: Option<ScopeId>, segment: Segment, want: Want) -> Result<Entity> {
        match self.find_segment(scope, segment.name, want) {
            Some(Entity::Invalid) => Err(Reported),
            Some(entity) => Ok(entity),
            None => Err(self.unknown_name(scope, segment, want)),
        }
    }

    /// What `path` means, without its last template arguments.
    pub fn lookup_path(&mut self, path: &Path, want: Want) -> Result<Entity> {
        let scope = self.path_scope(path)?;
        self.lookup_segment(scope, path.last, want)
    }

    /// Like [`Self::lookup_path`], for a name that need not exist.
    pub fn find_path(&mut self, path: &Path, want: Want) -> Option<Entity> {
        let scope = if path.is_qualified() { self.quietly(|checker| checker.path_scope(path))? } else { None };
        self.find_segment(scope, path.last.name, want)
    }

    pub fn name_kind(&mut self, path: &Path) -> NameKind {
        match self.find_path(path, Want::Anything) {
            Some(Entity::Record(record)) if self.records[record.index()].instance.is_some() => NameKind::TypeTemplate,
            Some(Entity::Type(_) | Entity::Record(_) | Entity::Parameter { is_type: true, .. }) => NameKind::Type,
            Some(Entity::Template(template)) if self.templates[template].is_type() => NameKind::TypeTemplate,
            Some(Entity::Template(_)) => NameKind::FunctionTemplate,
            Some(Entity::Functions(set)) if self.overload_sets[set.index()].has_templates => NameKind::FunctionTemplate,
            Some(Entity::BuiltIn(BuiltIn::Generic(_))) => NameKind::TypeTemplate,
            Some(Entity::BuiltIn(BuiltIn::Intrinsic(rows))) if rows[0].is_vulkan => NameKind::FunctionTemplate,
            _ => NameKind::Other,
        }
    }
}
