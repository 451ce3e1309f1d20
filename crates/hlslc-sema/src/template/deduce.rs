//! Deducing a template's parameters by laying types as written over the types that they should become.
//!
//! Where the two differ in form nothing is deduced, and nothing fails: the caller finds a parameter without a value,
//! or finds out when it compares or converts the results.

use super::{Argument, Kind, Pattern, TemplateId};
use crate::built_in::BuiltIn;
use crate::checker::Checker;
use crate::scope::{Entity, Want};
use crate::types::Qualified;
use hlslc_lang::{Constant, Scalar, Type, TypeKind};
use hlslc_syntax::{DeclarationHead, Expression, ExpressionKind, Id, List, Path, Reported, Result};
use hlslc_syntax::{TemplateArgument, TypeKind as Written, TypeSyntax};
use std::cmp::Reverse;

/// The values found so far.
pub(super) struct Deduction {
    pub values: Vec<Option<Argument>>,
    /// How many were given explicitly, and so stay as they are.
    explicit: usize,
}

/// Greater is more special: more of the arguments' form is spelt out, with fewer parameters.
pub(crate) type Rank = (usize, Reverse<usize>);

impl Deduction {
    pub fn new(pattern: &Pattern, explicit: &[Argument]) -> Deduction {
        let mut values: Vec<_> = explicit.iter().copied().map(Some).collect();
        values.resize(pattern.parameters.len().max(explicit.len()), None);
        Deduction { values, explicit: explicit.len() }
    }

    fn assign(&mut self, index: u32, argument: Argument) -> Result<()> {
        let agrees = match (*self.values.get_mut(index as usize).ok_or(Reported)?.get_or_insert(argument), argument) {
            (Argument::Value(known, _), Argument::Value(value, _)) => known.to_int() == value.to_int(),
            (known, _) => known == argument,
        };
        if agrees || (index as usize) < self.explicit { Ok(()) } else { Err(Reported) }
    }
}

impl Checker<'_> {
    /// The parameters of a specialisation, from the arguments of an instance.
    pub(super) fn deduce_from_arguments(
        &mut self,
        pattern: &Pattern,
        arguments: &[Argument],
    ) -> Result<Vec<Option<Argument>>> {
        let mut deduction = Deduction::new(pattern, &[]);
        self.glance(pattern.site, |checker| checker.deduce_arguments(&mut deduction, pattern.arguments, arguments))?;
        Ok(deduction.values)
    }

    fn deduce_arguments(
        &mut self,
        deduction: &mut Deduction,
        written: List<TemplateArgument>,
        actual: &[Argument],
    ) -> Result<()> {
        written
            .iter()
            .zip(actual)
            .try_for_each(|(written, &actual)| self.deduce_argument(deduction, self.tree[written], actual))
    }

    fn deduce_argument(
        &mut self,
        deduction: &mut Deduction,
        written: TemplateArgument,
        actual: Argument,
    ) -> Result<()> {
        match (written, actual) {
            (TemplateArgument::Type(written), Argument::Type(actual)) => {
                let written = self.tree[written];
                self.deduce_type(deduction, &written, written.dimensions, actual)
            }
            (TemplateArgument::Value(written), Argument::Value(..)) => {
                self.value_parameter(written).map_or(Ok(()), |index| deduction.assign(index, actual))
            }
            _ => Ok(()),
        }
    }

    /// The parameter that an expression consists of, if it does.
    fn value_parameter(&mut self, written: Id<Expression>) -> Option<u32> {
        let ExpressionKind::Name(name) = self.tree[written].kind else { return None };
        match self.lookup(name, Want::Anything)? {
            Entity::Parameter { index, .. } => Some(index),
            _ => None,
        }
    }

    fn written_path(&self, written: &TypeSyntax) -> Option<Path> {
        match written.kind {
            Written::Name(name) => Some(Path::simple(name, written.location)),
            Written::Path(path) => Some(self.tree[path]),
            Written::Record(record) => self.tree[record].name,
            _ => None,
        }
    }

    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction,
        written: &TypeSyntax,
        sizes: List<Expression>,
        mut actual: Qualified,
    ) -> Result<()> {
        for size in sizes.iter() {
            let TypeKind::Array { element, length } = self.kind(actual.ty) else { return Ok(()) };
            if let (Some(index), Some(length)) = (self.value_parameter(size), length) {
                deduction.assign(index, Argument::Value(Constant::from_int(Scalar::U32, length.into()), Type::U32))?;
            }
            actual.ty = element;
        }
        let Some(path) = self.written_path(written) else { return Ok(()) };
        actual.modifiers -= written.modifiers;
        let found = match (self.find_path(&path, Want::TypeOrNamespace), path.last.arguments) {
            (Some(Entity::Parameter { index, .. }), None) => return deduction.assign(index, Argument::Type(actual)),
            (Some(Entity::BuiltIn(BuiltIn::Generic(generic))), Some(_)) => {
                self.generic_arguments(generic, actual.ty).map(|found| found.into_iter().map(Some).collect())
            }
            (Some(entity), Some(_)) => {
                self.template_of(entity).and_then(|template| self.arguments_for(template, actual))
            }
            _ => None,
        };
        for (written, found) in path.last.arguments.unwrap_or(List::EMPTY).iter().zip(found.unwrap_or_default()) {
            found.map_or(Ok(()), |found| self.deduce_argument(deduction, self.tree[written], found))?;
        }
        Ok(())
    }

    /// The arguments with which `template` gives `actual` or one of its bases.
    fn arguments_for(&mut self, template: TemplateId, actual: Qualified) -> Option<Vec<Option<Argument>>> {
        if self.templates[template].kind == Kind::Alias {
            let alias = self.templates[template].declaration.clone();
            let mut deduction = Deduction::new(&alias, &[]);
            let through =
                self.glance(alias.site, |checker| match checker.parse(|parser| parser.declaration_head())? {
                    (_, DeclarationHead::Alias { ty, .. }) => {
                        checker.deduce_type(&mut deduction, &ty, ty.dimensions, actual)
                    }
                    _ => Err(Reported),
                });
            return through.ok().map(|()| deduction.values);
        }
        match &self.records[self.record_of(actual.ty)?.index()].instance {
            Some(instance) if instance.template == template => {
                Some(instance.arguments.iter().copied().map(Some).collect())
            }
            _ => self
                .bases(actual.ty)
                .collect::<Vec<_>>()
                .into_iter()
                .find_map(|base| self.arguments_for(template, base.into())),
        }
    }

    pub(super) fn specialization_rank(&mut self, pattern: &Pattern) -> Rank {
        let form = self.glance(pattern.site, |checker| Ok(checker.form_of_arguments(pattern.arguments)));
        (form.unwrap_or(0), Reverse(pattern.parameters.len()))
    }

    fn form_of_arguments(&mut self, written: List<TemplateArgument>) -> usize {
        let form = |argument| match self.tree[argument] {
            TemplateArgument::Type(ty) => self.form_of_type(&self.tree[ty].clone(), self.tree[ty].dimensions),
            TemplateArgument::Value(value) => usize::from(self.value_parameter(value).is_none()),
        };
        written.iter().map(form).sum()
    }

    /// How much of a type is spelt out rather than left to parameters. A type with no arguments counts as fully
    /// spelt out, so that `float3` ranks above `vector<float, N>`.
    pub(super) fn form_of_type(&mut self, written: &TypeSyntax, sizes: List<Expression>) -> usize {
        const WHOLE_TYPE: usize = 8;
        let own = match self.written_path(written).map(|path| (self.find_path(&path, Want::TypeOrNamespace), path)) {
            Some((Some(Entity::Parameter { .. }), _)) => {
                usize::from(written.modifiers.contains(hlslc_syntax::Modifiers::CONST))
            }
            Some((None, _)) | None => 1,
            Some((_, path)) => {
                path.last.arguments.map_or(WHOLE_TYPE, |arguments| 2 + self.form_of_arguments(arguments))
            }
        };
        own + sizes.iter().map(|size| 1 + usize::from(self.value_parameter(size).is_none())).sum::<usize>()
    }
}
