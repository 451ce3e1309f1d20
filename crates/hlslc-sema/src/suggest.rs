//! Errors about unknown names, with the nearest known name.

use crate::built_in;
use crate::checker::Checker;
use crate::messages::Message;
use crate::scope::{ScopeId, ScopeKind, Want};
use hlslc_lang::Type;
use hlslc_lang::intrinsic::{self, Receivers};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Reported, Segment};

/// "; did you mean ...?", or nothing if no candidate is near.
pub(crate) fn hint<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let (lower, most) = (word.to_lowercase(), word.len() / 3);
    let near = candidates.filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= most);
    let distances = near.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    let best = distances.filter(|&(distance, _)| distance <= most).min();
    best.map(|(_, candidate)| format!("; did you mean '{candidate}'?")).unwrap_or_default()
}

impl Checker<'_> {
    #[cold]
    pub fn unknown_name(&mut self, scope: Option<ScopeId>, segment: Segment, want: Want) -> Reported {
        if self.context.is_quiet {
            return Reported;
        }
        let Segment { name, location, .. } = segment;
        if let Some(reason) = built_in::why_missing(&self.names[name], self.options) {
            return self.report(location, Message::Unavailable(name, reason));
        }
        let scopes: Vec<_> =
            scope.map_or_else(|| self.symbols.chain(self.context.scope).collect(), |scope| vec![scope]);
        let mut known = self.names_in(&scopes);
        if scope.is_none() {
            known.extend(self.symbols.locals_from(self.context.body_floor).map(|(name, _)| &self.names[name]));
            known.extend(intrinsic::all().filter(|row| row.receivers.is_empty()).map(|row| row.name()));
            known.extend(built_in::names());
        }
        let hint = hint(&self.names[name], known.into_iter());
        let message = match scope.map(|scope| self.symbols.scope(scope).name) {
            Some(owner) if !owner.is_empty() => Message::NotInScope(name, owner, hint),
            _ if want == Want::Anything => Message::Undeclared(name, hint),
            _ => Message::UnknownType(name, hint),
        };
        self.report(location, message)
    }

    #[cold]
    pub fn unknown_member(&mut self, ty: Type, name: Name, location: Location) -> Reported {
        let mut known = self.names_in(self.record_scope(ty).as_slice());
        let receivers = Receivers::of(self.kind(ty));
        known.extend(intrinsic::all().filter(|row| row.receivers.intersects(receivers)).map(|row| row.name()));
        let hint = hint(&self.names[name], known.into_iter());
        self.report(location, Message::NoMember(name, ty, hint))
    }

    fn names_in(&self, scopes: &[ScopeId]) -> Vec<&str> {
        let declared = self.symbols.declared_names().filter(|(scope, _)| scopes.contains(scope)).map(|(_, name)| name);
        let structs = scopes.iter().filter_map(|&scope| match self.symbols.scope(scope).kind {
            ScopeKind::Record(record) => self.program.types.as_struct(self.records[record.index()].ty?),
            _ => None,
        });
        let fields = structs.flat_map(|definition| &definition.fields).map(|field| field.declaration.name);
        declared.chain(fields).map(|name| &self.names[name]).collect()
    }
}
