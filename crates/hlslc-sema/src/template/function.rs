//! Function templates: their declarations, explicit specialisations and instances.

use super::deduce::{Deduction, Rank};
use super::{Argument, Arguments, Pattern};
use crate::checker::{Checker, Owner, Site};
use crate::declare::{Head, Overload, OverloadId, OverloadSetId, Signature};
use crate::messages::Message;
use crate::scope::{Entity, Want};
use crate::tree::FunctionId;
use hlslc_lang::Type;
use hlslc_syntax::{List, Parameter, Path, Reported, Result, Segment, TypeSyntax};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub(crate) struct FunctionTemplate {
    pattern: Pattern,
    set: Option<OverloadSetId>,
    /// The result and parameters as written, once a call has needed them.
    written: Option<(TypeSyntax, List<Parameter>)>,
    /// Nothing for arguments that make the signature invalid.
    instances: FxHashMap<Arguments, Option<FunctionId>>,
}

impl Checker<'_> {
    pub(super) fn function_template(
        &mut self,
        head: &Head,
        path: &Path,
        mut pattern: Pattern,
        mut overload: Overload,
    ) -> Result<()> {
        let home = self.path_scope(path)?;
        if let Some(home) = home {
            self.context = self.context_in(home);
            (pattern.site.scope, overload.site.scope) = (self.context.scope, self.context.scope);
        }
        if pattern.parameters.is_empty() {
            return self.explicit_specialization(path.last, overload);
        }
        if let Owner::Record(_) = self.context.owner {
            self.member_templates.insert(path.last.name);
        }
        let has_body = overload.body.is_some();
        overload.template =
            Some(Box::new(FunctionTemplate { pattern, set: None, written: None, instances: FxHashMap::default() }));
        let (set, added) = self.add_overload(head, path.last, overload)?;
        self.template_mut(added)?.set = Some(set);
        for earlier in self.templates_in(set).into_iter().filter(|_| has_body) {
            for (arguments, function) in self.template_mut(earlier)?.instances.clone() {
                if let Some(function) = function.filter(|&function| self.routines[function].body.is_none()) {
                    self.take_definition(function, &arguments, added);
                }
            }
        }
        Ok(())
    }

    fn template_mut(&mut self, overload: OverloadId) -> Result<&mut FunctionTemplate> {
        self.overloads[overload.index()].template.as_deref_mut().ok_or(Reported)
    }

    fn templates_in(&self, set: OverloadSetId) -> Vec<OverloadId> {
        let members = self.overload_sets[set.index()].members.iter().copied();
        members.filter(|member| self.overloads[member.index()].template.is_some()).collect()
    }

    /// `template <> float f<float>(float) { ... }`, or a member of one instance of a struct template.
    fn explicit_specialization(&mut self, name: Segment, overload: Overload) -> Result<()> {
        let Some(Entity::Functions(set)) = self.lookup(name.name, Want::Anything) else {
            return self.fail(name.location, Message::NoSuchDeclaration(name.name));
        };
        self.read_signatures(set);
        let explicit = self.template_arguments(name.arguments)?;
        let signature =
            self.visit(overload.site, |checker| checker.signature(overload.name_position, overload.body))?;
        let types: Vec<_> = signature.function.parameters.iter().map(|&local| self.program.locals[local].ty).collect();
        let mut best = None;
        for template in self.templates_in(set) {
            if let Some((function, rank)) =
                self.instance_for(template, &explicit, &types, Some(signature.function.result), name)
                && self.has_same_parameters(function, &signature)
                && self.program.functions[function].result == signature.function.result
            {
                best = best.max(Some((rank, function)));
            }
        }
        let Some(function) = best.map(|(_, function)| function).or_else(|| self.matching_function(set, &signature))
        else {
            return self.fail(name.location, Message::NoSuchDeclaration(name.name));
        };
        if self.routines[function].first_use.is_none() {
            self.routines[function].body = None;
        }
        self.redeclare(function, signature)
    }

    fn written_signature(&mut self, overload: OverloadId) -> Result<(TypeSyntax, List<Parameter>)> {
        if let Some(written) = self.template_mut(overload)?.written {
            return Ok(written);
        }
        let Overload { site, name_position, .. } = self.overloads[overload.index()];
        let written = self.visit(site, |checker| {
            let (head, declarator) = checker.parse_function(name_position)?;
            checker.tree.pin();
            Ok((head.ty, declarator.parameters.ok_or(Reported)?))
        })?;
        self.template_mut(overload)?.written = Some(written);
        Ok(written)
    }

    /// The instance of a template for a call with arguments of `types`, and how special the template is.
    pub fn instance_for(
        &mut self,
        overload: OverloadId,
        explicit: &[Argument],
        types: &[Type],
        result: Option<Type>,
        name: Segment,
    ) -> Option<(FunctionId, Rank)> {
        let (written_result, parameters) = self.written_signature(overload).ok()?;
        let pattern = self.template_mut(overload).ok()?.pattern.clone();
        if types.len() > parameters.len() {
            return None;
        }
        self.quietly(|checker| {
            let mut deduction = Deduction::new(&pattern, explicit);
            let form = checker.glance(pattern.site, |checker| {
                let mut form = 0;
                for (parameter, &ty) in parameters.iter().zip(types) {
                    let Parameter { ty: written, dimensions, .. } = checker.tree[parameter];
                    checker.deduce_type(&mut deduction, &written, dimensions, ty.into())?;
                    form += checker.form_of_type(&written, dimensions);
                }
                result.map_or(Ok(()), |ty| {
                    checker.deduce_type(&mut deduction, &written_result, List::EMPTY, ty.into())
                })?;
                Ok(form)
            })?;
            let arguments = checker.complete_arguments(&pattern, &deduction.values, name)?;
            let function = checker.function_instance(overload, arguments, name)?;
            Ok((function, (form, Reverse(pattern.parameters.len()))))
        })
    }

    fn function_instance(&mut self, overload: OverloadId, arguments: Arguments, name: Segment) -> Result<FunctionId> {
        if let Some(known) = self.template_mut(overload)?.instances.get(&arguments) {
            return known.ok_or(Reported);
        }
        self.count_instance(name.location)?;
        let function = self.instance_signature(overload, &arguments).map(|signature| self.add_function(signature));
        self.template_mut(overload)?.instances.insert(arguments.clone(), function);
        let function = function.ok_or(Reported)?;
        let set = self.template_mut(overload)?.set.ok_or(Reported)?;
        for other in self.templates_in(set) {
            if self.routines[function].body.is_none() && self.overloads[other.index()].body.is_some() {
                self.take_definition(function, &arguments, other);
            }
        }
        Ok(function)
    }

    fn instance_signature(&mut self, overload: OverloadId, arguments: &[Argument]) -> Option<Signature> {
        let pattern = self.template_mut(overload).ok()?.pattern.clone();
        let Overload { site, name_position, body, .. } = self.overloads[overload.index()];
        if pattern.parameters.len() != arguments.len() {
            return None;
        }
        let site = Site { scope: self.bind_arguments(&pattern, arguments).scope, ..site };
        self.quietly(|checker| checker.glance(site, |checker| checker.signature(name_position, body)))
    }

    /// Gives an instance of a declaration the body of `definition`, if that is the same template.
    fn take_definition(&mut self, function: FunctionId, arguments: &Arguments, definition: OverloadId) {
        if let Some(signature) = self.instance_signature(definition, arguments)
            && self.has_same_parameters(function, &signature)
            && self.redeclare(function, signature).is_ok()
            && let Ok(template) = self.template_mut(definition)
        {
            template.instances.insert(arguments.clone(), Some(function));
        }
    }
}
