//! Template declarations. A template is only its place among the tokens, which each instance reads anew.

mod deduce;
mod function;
mod instance;

pub(crate) use deduce::Rank;
pub(crate) use function::FunctionTemplate;

use crate::checker::{Checker, Context, Owner, Site};
use crate::declare::{Head, index_type};
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::types::Qualified;
use hlslc_lang::{Constant, Type};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::{Location, Name};
use hlslc_syntax::{DeclarationHead, List, Path, Result, TemplateArgument, TemplateParameter, TypeKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

index_type!(TemplateId);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Argument {
    Type(Qualified),
    Value(Constant, Type),
}

pub(crate) type Arguments = SmallVec<[Argument; 3]>;

/// Which instance of which template a record is.
pub(crate) struct Instance {
    pub template: TemplateId,
    pub arguments: Arguments,
    pub first_use: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Record,
    Alias,
    Variable,
}

/// One `template <...>` declaration.
#[derive(Clone)]
pub(crate) struct Pattern {
    parameters: Vec<TemplateParameter>,
    /// The arguments that a specialisation is for.
    arguments: List<TemplateArgument>,
    /// After the `>`, in a scope that has the parameters as [`Entity::Parameter`].
    site: Site,
}

/// A template of structs, aliases or variables.
pub(crate) struct Template {
    pub name: Name,
    kind: Kind,
    /// The first declaration, which has the default arguments.
    declaration: Pattern,
    definition: Option<Pattern>,
    specializations: Vec<Pattern>,
    /// Members that are defined outside the struct.
    outside_members: Vec<Pattern>,
    instances: FxHashMap<Arguments, Entity>,
}

impl Template {
    pub fn is_type(&self) -> bool {
        self.kind != Kind::Variable
    }
}

#[derive(Default)]
pub(crate) struct Templates {
    all: Vec<Template>,
    instance_count: u32,
    /// The instances whose members are being read, with where each was first named.
    open: Vec<(Name, Location)>,
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id.index()]
    }
}

impl std::ops::IndexMut<TemplateId> for Templates {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.all[id.index()]
    }
}

impl Checker<'_> {
    /// Reads a declaration from after its `template <`.
    pub fn template_declaration(&mut self) -> Result<()> {
        let outer = self.context;
        let result = self.dependent(|checker| {
            let parameters = checker.template_parameters()?;
            let site = checker.site(checker.cursor.position);
            checker.templated(Pattern { parameters, arguments: List::EMPTY, site })
        });
        self.context = outer;
        self.tree.pin();
        result
    }

    /// Reads up to the `>`, and enters a scope that has the parameters.
    fn template_parameters(&mut self) -> Result<Vec<TemplateParameter>> {
        let scope = self.symbols.add_bindings(self.context.scope, Vec::new());
        self.context.scope = scope;
        let mut parameters = Vec::new();
        while let Some(parameter) = self.parse(|parser| parser.template_parameter(parameters.is_empty()))? {
            let entity = Entity::Parameter { index: parameters.len() as u32, is_type: parameter.value_type.is_none() };
            self.symbols.bind(scope, parameter.name.unwrap_or(Name::EMPTY), entity, 0);
            parameters.push(parameter);
        }
        self.context.in_template |= !parameters.is_empty();
        Ok(parameters)
    }

    fn templated(&mut self, mut pattern: Pattern) -> Result<()> {
        let (start, location) = (self.cursor.position, self.here());
        let (attributes, head) = self.parse(|parser| parser.declaration_head())?;
        let ty = match head {
            DeclarationHead::Typed(ty) => ty,
            DeclarationHead::Template if pattern.parameters.is_empty() => return self.template_declaration(),
            DeclarationHead::Template => {
                self.template_parameters()?;
                return self.dependent(|checker| checker.templated(pattern));
            }
            DeclarationHead::Alias { name, location, .. } => {
                return self.add_template(Kind::Alias, &Path::simple(name, location), pattern, true);
            }
            _ => return self.fail(location, Message::CannotBeTemplate),
        };
        if let TypeKind::Record(record) = ty.kind
            && self.eat(T::Semicolon)
        {
            let record = self.tree[record];
            self.check_record_attributes(record);
            let Some(path) = record.name else { return self.fail(location, Message::CannotBeTemplate) };
            return self.add_template(Kind::Record, &path, pattern, record.definition.is_some());
        }
        let name_position = self.cursor.position;
        let path = self.parse(|parser| parser.declarator_name())?;
        let head = Head { start, attributes, ty };
        let function = if self.at(T::LeftParen) { Some(self.note_function(&head, path, name_position)?) } else { None };
        match &function {
            Some(function) if function.body.is_some() => {}
            Some(_) => self.expect(T::Semicolon)?,
            None => self.parse(|parser| parser.skip_to_semicolon())?,
        }
        pattern.site.horizon = pattern.site.horizon.max(self.cursor.position);
        // The declaration has been passed over, so an error from here on needs no recovery.
        let _ = match (self.owning_template(&path, &pattern), function) {
            (Some((template, arguments)), _) => self.add_outside_member(template, Pattern { arguments, ..pattern }),
            (None, Some(function)) => self.function_template(&head, &path, pattern, function),
            (None, None) => self.add_template(Kind::Variable, &path, pattern, true),
        };
        Ok(())
    }

    /// For `template <class T> ... A<T>::name`: `A` and `<T>`.
    fn owning_template(&mut self, path: &Path, pattern: &Pattern) -> Option<(TemplateId, List<TemplateArgument>)> {
        let qualifiers = self.tree[path.qualifiers].to_vec();
        let index = qualifiers.iter().position(|segment| segment.arguments.is_some())?;
        let prefix =
            Path { global: path.global, qualifiers: self.tree.add_list(&qualifiers[..index]), last: qualifiers[index] };
        match self.find_path(&prefix, Want::TypeOrNamespace)? {
            Entity::Template(template) if !pattern.parameters.is_empty() => Some((template, prefix.last.arguments?)),
            _ => None,
        }
    }

    fn add_template(&mut self, kind: Kind, path: &Path, mut pattern: Pattern, is_definition: bool) -> Result<()> {
        let (name, location) = (path.last.name, path.last.location);
        pattern.site.horizon = pattern.site.horizon.max(self.cursor.position);
        let known = match path.last.arguments.is_some() || path.is_qualified() {
            true => Some(self.lookup_path(path, Want::TypeOrNamespace)?),
            false => self.declared_here(name, Want::Anything),
        };
        match (known, path.last.arguments) {
            (None, _) => {
                let definition = is_definition.then(|| pattern.clone());
                let (specializations, outside_members, instances) = Default::default();
                let template = Template {
                    name,
                    kind,
                    declaration: pattern,
                    definition,
                    specializations,
                    outside_members,
                    instances,
                };
                let id = TemplateId::push(&mut self.templates.all, template);
                self.bind(name, Entity::Template(id));
            }
            (Some(Entity::Template(id)), _) if self.templates[id].kind == kind && !is_definition => {}
            (Some(Entity::Template(id)), Some(arguments)) if self.templates[id].kind == kind => {
                let home = self.symbols.home(self.templates[id].declaration.site.scope);
                pattern.site.scope = self.symbols.transplant(pattern.site.scope, home);
                self.templates[id].specializations.push(Pattern { arguments, ..pattern });
            }
            (Some(Entity::Template(id)), None)
                if self.templates[id].kind == kind && self.templates[id].definition.is_none() =>
            {
                let template = &mut self.templates[id];
                for (declared, defined) in template.declaration.parameters.iter_mut().zip(&pattern.parameters) {
                    declared.default = declared.default.or(defined.default);
                }
                template.definition = Some(pattern);
            }
            (Some(_), Some(_)) => drop(self.report(location, Message::NotATemplate(name))),
            (Some(other), None) => drop(self.redefinition(name, location, other)),
        }
        Ok(())
    }

    /// Adds a member defined outside its struct, also to the instances that have been read.
    fn add_outside_member(&mut self, template: TemplateId, member: Pattern) -> Result<()> {
        self.templates[template].outside_members.push(member.clone());
        let instances = self.templates[template].instances.values();
        let mut records: Vec<_> =
            instances.filter_map(|entity| if let Entity::Record(id) = entity { Some(*id) } else { None }).collect();
        records.sort_by_key(|record| record.index());
        for record in records {
            if self.records[record.index()].ty.and_then(|ty| self.record_scope(ty)).is_some() {
                self.apply_outside_member(record, &member);
            }
        }
        Ok(())
    }

    /// Adds notes that say how the template being checked came to be instantiated.
    pub fn note_instances(&mut self) {
        const MOST_NOTES: usize = 8;
        let mut trail: Vec<_> = self.templates.open.iter().rev().take(MOST_NOTES).copied().collect();
        let mut function = self.context.function;
        while let Some(callee) = function
            && let Some((location, caller)) = self.routines[callee].first_use
            && trail.len() < MOST_NOTES
        {
            trail.push((self.program.functions[callee].declaration.name, location));
            function = caller;
        }
        for (name, location) in trail {
            self.note(location, Message::InInstance(name));
        }
    }

    /// The context for what a member template or an explicit specialisation declares in `home`.
    fn context_in(&mut self, home: ScopeId) -> Context {
        let owner = match self.symbols.scope(home).kind {
            ScopeKind::Record(record) => Owner::Record(record),
            _ => Owner::Namespace,
        };
        Context { scope: self.symbols.transplant(self.context.scope, home), owner, ..self.context }
    }
}
