//! Template arguments, and the instances of struct, alias and variable templates.

use super::{Argument, Arguments, Instance, Kind, Pattern, TemplateId};
use crate::checker::{Checker, Context, Site};
use crate::declare::{Head, RecordId};
use crate::limits::MAX_TEMPLATE_INSTANCES;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::types::{ORIENTATION, Qualified};
use hlslc_source::{Location, Name};
use hlslc_syntax::{DeclarationHead, List, Path, RecordTag, Reported, Result, Segment};
use hlslc_syntax::{TemplateArgument, TemplateParameter, TypeKind};

impl From<Argument> for Entity {
    fn from(argument: Argument) -> Entity {
        match argument {
            Argument::Type(given) => Entity::Type(given),
            Argument::Value(value, ty) => Entity::Constant(value, ty),
        }
    }
}

impl Checker<'_> {
    pub fn template_arguments(&mut self, written: Option<List<TemplateArgument>>) -> Result<Arguments> {
        written.unwrap_or(List::EMPTY).iter().map(|argument| self.template_argument(self.tree[argument])).collect()
    }

    fn template_argument(&mut self, written: TemplateArgument) -> Result<Argument> {
        match written {
            TemplateArgument::Type(ty) => {
                // DXC drops a matrix's orientation here, and applications lay their buffers out to suit it.
                let Qualified { ty, modifiers } = self.resolve_type(&self.tree[ty].clone())?;
                // For SPIR-V, `StructuredBuffer<row_major float4x4>` keeps its orientation.
                let modifiers = if self.options.spirv { modifiers } else { modifiers - ORIENTATION };
                Ok(Argument::Type(Qualified { ty, modifiers }))
            }
            TemplateArgument::Value(written) => {
                let value = self.expression(written)?;
                match self.constant(value) {
                    Some(constant) if !constant.scalar.is_float() => Ok(Argument::Value(constant, self.type_of(value))),
                    _ => self.fail(self.location_of(value), Message::NotConstant("an integer")),
                }
            }
        }
    }

    /// The template that `entity` names. Inside an instance, its own name with arguments means the template.
    pub fn template_of(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Record(record) => Some(self.records[record.index()].instance.as_ref()?.template),
            _ => None,
        }
    }

    /// A scope in which the parameters of `pattern` stand for `arguments`.
    pub(super) fn bind_arguments(&mut self, pattern: &Pattern, arguments: &[Argument]) -> Site {
        let names = pattern.parameters.iter().map(|parameter| parameter.name.unwrap_or(Name::EMPTY));
        let bindings = names.zip(arguments.iter().map(|&argument| argument.into())).collect();
        let parent = self.symbols.scope(pattern.site.scope).parent.unwrap_or(ScopeId::GLOBAL);
        Site { scope: self.symbols.add_bindings(parent, bindings), ..pattern.site }
    }

    /// Fills the gaps in `given` with defaults, and converts values to their parameters' types.
    pub(super) fn complete_arguments(
        &mut self,
        pattern: &Pattern,
        given: &[Option<Argument>],
        name: Segment,
    ) -> Result<Arguments> {
        if given.len() > pattern.parameters.len() {
            return self.fail(name.location, Message::TooManyTemplateArguments(name.name));
        }
        let site = self.bind_arguments(pattern, &[]);
        self.glance(site, |checker| {
            let mut arguments = Arguments::new();
            for (index, parameter) in pattern.parameters.iter().enumerate() {
                let argument = match (given.get(index).copied().flatten(), parameter.default) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => checker.template_argument(default)?,
                    (None, None) => return checker.fail(name.location, Message::TemplateArgumentsNeeded(name.name)),
                };
                let argument = checker.fit_argument(argument, parameter, index, name)?;
                checker.symbols.bind(site.scope, parameter.name.unwrap_or(Name::EMPTY), argument.into(), 0);
                arguments.push(argument);
            }
            Ok(arguments)
        })
    }

    fn fit_argument(
        &mut self,
        argument: Argument,
        parameter: &TemplateParameter,
        index: usize,
        name: Segment,
    ) -> Result<Argument> {
        match (argument, parameter.value_type) {
            (Argument::Type(_), None) => Ok(argument),
            (Argument::Value(value, _), Some(written)) => {
                let ty = self.resolve_type(&self.tree[written].clone())?.ty;
                let scalar = self.arithmetic_type(ty);
                if !scalar.is_scalar() || scalar.element().is_float() {
                    return self.fail(parameter.location, Message::TemplateParameterType(ty));
                }
                Ok(Argument::Value(value.convert(scalar.element()), ty))
            }
            (_, None) => self.fail(name.location, Message::TemplateArgumentKind(index + 1, name.name, "a type")),
            (_, Some(_)) => self.fail(name.location, Message::TemplateArgumentKind(index + 1, name.name, "a number")),
        }
    }

    pub(super) fn count_instance(&mut self, location: Location) -> Result<()> {
        self.templates.instance_count += 1;
        if self.templates.instance_count > MAX_TEMPLATE_INSTANCES {
            return Err(self.give_up(location, Message::TooManyInstances(MAX_TEMPLATE_INSTANCES)));
        }
        Ok(())
    }

    /// What `template` is with the arguments of `name`. A struct's members are read only when they are needed.
    pub fn instantiate(&mut self, template: TemplateId, name: Segment) -> Result<Entity> {
        let given: Vec<_> = self.template_arguments(name.arguments)?.into_iter().map(Some).collect();
        let declaration = self.templates[template].declaration.clone();
        let arguments = self.complete_arguments(&declaration, &given, name)?;
        if let Some(&known) = self.templates[template].instances.get(&arguments) {
            return Ok(known);
        }
        self.count_instance(name.location)?;
        let entity = match self.templates[template].kind {
            Kind::Record => {
                let full_name = self.instance_name(self.templates[template].name, &arguments);
                let record = self.add_record(full_name, name.location, RecordTag::Struct, declaration.site.scope);
                let instance = Instance { template, arguments: arguments.clone(), first_use: name.location };
                self.records[record.index()].instance = Some(Box::new(instance));
                Entity::Record(record)
            }
            Kind::Alias | Kind::Variable => {
                let site = self.choose_definition(template, &arguments, name.location).ok_or(Reported)?;
                self.glance(site, Self::alias_or_variable)?
            }
        };
        self.templates[template].instances.insert(arguments, entity);
        Ok(entity)
    }

    /// Reads the declaration at the cursor into a scope of its own.
    fn alias_or_variable(&mut self) -> Result<Entity> {
        let start = self.cursor.position;
        let scope = self.symbols.add_scope(Some(self.context.scope), ScopeKind::Namespace, Name::EMPTY);
        self.context = Context { scope, function: None, ..self.context };
        match self.parse(|parser| parser.declaration_head())? {
            (attributes, DeclarationHead::Alias { ty, .. }) => {
                let named = self.resolve_type(&ty)?;
                self.alias_of(named, attributes).map(Entity::Type)
            }
            (attributes, DeclarationHead::Typed(ty)) => {
                let name = self.parse(|parser| parser.declarator_name())?.last;
                self.data_declarator(
                    &Head { start, attributes, ty },
                    &mut None,
                    Path::simple(name.name, name.location),
                )?;
                self.declared_here(name.name, Want::Anything).ok_or(Reported)
            }
            _ => Err(Reported),
        }
    }

    /// The most special of the specialisations that fit, or else the template's own definition.
    fn choose_definition(&mut self, template: TemplateId, arguments: &Arguments, location: Location) -> Option<Site> {
        let mut best: Option<(_, Site)> = None;
        let mut is_ambiguous = false;
        for index in 0..self.templates[template].specializations.len() {
            let pattern = self.templates[template].specializations[index].clone();
            let Some(site) = self.match_specialization(template, &pattern, arguments) else { continue };
            let rank = self.specialization_rank(&pattern);
            if best.is_none_or(|(other, _)| rank >= other) {
                is_ambiguous = best.is_some_and(|(other, _)| rank == other);
                best = Some((rank, site));
            }
        }
        if is_ambiguous {
            self.report(location, Message::AmbiguousSpecialization(self.templates[template].name));
        }
        best.map(|(_, site)| site).or_else(|| {
            let definition = self.templates[template].definition.clone()?;
            Some(self.bind_arguments(&definition, arguments))
        })
    }

    /// The site of `pattern` with its parameters bound, if some values of them make its arguments `arguments`.
    fn match_specialization(&mut self, template: TemplateId, pattern: &Pattern, arguments: &Arguments) -> Option<Site> {
        let name = Segment { name: self.templates[template].name, location: Location::NONE, arguments: None };
        let declaration = self.templates[template].declaration.clone();
        self.quietly(|checker| {
            let deduced = checker.deduce_from_arguments(pattern, arguments)?;
            let own = checker.complete_arguments(pattern, &deduced, name)?;
            let site = checker.bind_arguments(pattern, &own);
            let written = checker.glance(site, |checker| checker.template_arguments(Some(pattern.arguments)))?;
            let written: Vec<_> = written.into_iter().map(Some).collect();
            (checker.complete_arguments(&declaration, &written, name)? == *arguments).then_some(site).ok_or(Reported)
        })
    }

    /// Reads the members of a struct template's instance.
    pub fn define_instance(&mut self, record: RecordId) {
        let Some(instance) = &self.records[record.index()].instance else { return };
        let (template, arguments, first_use) = (instance.template, instance.arguments.clone(), instance.first_use);
        let Some(site) = self.choose_definition(template, &arguments, first_use) else { return };
        self.templates.open.push((self.records[record.index()].name, first_use));
        let _ = self.visit(Site { in_template: true, ..site }, |checker| {
            if let (_, DeclarationHead::Typed(ty)) = checker.parse(|parser| parser.declaration_head())?
                && let TypeKind::Record(written) = ty.kind
            {
                checker.set_definition(record, checker.tree[written], site.scope);
                checker.define(record);
            }
            Ok(())
        });
        for member in self.templates[template].outside_members.clone() {
            self.apply_outside_member(record, &member);
        }
        self.templates.open.pop();
    }

    pub(super) fn apply_outside_member(&mut self, record: RecordId, member: &Pattern) {
        let Some(instance) = &self.records[record.index()].instance else { return };
        let (template, arguments, first_use) = (instance.template, instance.arguments.clone(), instance.first_use);
        // A member belongs to the definition whose arguments are written as its own are.
        let fitting = self.templates[template].specializations.clone().into_iter().filter_map(|other| {
            self.match_specialization(template, &other, &arguments).map(|_| self.specialization_rank(&other))
        });
        let chosen = fitting.max();
        if chosen.is_none_or(|rank| rank == self.specialization_rank(member))
            && let Some(site) = self.match_specialization(template, member, &arguments)
            && self.count_instance(first_use).is_ok()
        {
            let _ = self.visit(site, Self::declaration);
        }
    }
}
