//! Errors and warnings, as data.

use crate::{Location, Sources, WarningChange, WarningLevel, WarningPolicy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A remark that belongs to an error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub location: Location,
    pub message: String,
    /// A warning's name without `-W`, such as `conversion`.
    pub name: Option<&'static str>,
    pub notes: Vec<Note>,
}

impl Diagnostic {
    pub fn error(location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, location, message: message.into(), name: None, notes: Vec::new() }
    }

    pub fn warning(name: &'static str, location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, name: Some(name), ..Diagnostic::error(location, message) }
    }

    pub fn note(&mut self, location: Location, message: impl Into<String>) -> &mut Diagnostic {
        self.notes.push(Note { location, message: message.into() });
        self
    }
}

/// What a compilation has to say.
///
/// Stages report every warning. Flags and pragmas are applied once, by [`Diagnostics::finish`].
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    error_count: usize,
    pragmas: Vec<(Location, WarningChange)>,
}

impl Diagnostics {
    pub fn new() -> Diagnostics {
        Diagnostics::default()
    }

    /// Reports an error. Add notes to the result: `diagnostics.error(here, "...").note(there, "...");`
    #[cold]
    pub fn error(&mut self, location: Location, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::error(location, message))
    }

    /// Reports a warning under DXC's name for it, without the `-W`.
    #[cold]
    pub fn warning(&mut self, name: &'static str, location: Location, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::warning(name, location, message))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.error_count += usize::from(diagnostic.severity == Severity::Error);
        self.list.push_mut(diagnostic)
    }

    /// Adds a note to the latest error or warning.
    #[cold]
    pub fn note(&mut self, location: Location, message: impl Into<String>) {
        if let Some(last) = self.list.last_mut() {
            last.note(location, message);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn list(&self) -> &[Diagnostic] {
        &self.list
    }

    /// Takes back all but the first `count` diagnostics, after a trial that may fail.
    pub fn split_off(&mut self, count: usize) -> Vec<Diagnostic> {
        let rest = self.list.split_off(count);
        self.error_count -= rest.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        rest
    }

    /// Records a `#pragma dxc diagnostic`. Pragmas come in source order.
    pub fn add_pragma(&mut self, location: Location, change: WarningChange) {
        self.pragmas.push((location, change));
    }

    pub fn pragmas(&self) -> impl Iterator<Item = &WarningChange> {
        self.pragmas.iter().map(|(_, change)| change)
    }

    /// The diagnostics to show: each warning is kept, dropped or made an error, as flags and pragmas say.
    pub fn finish(self, policy: &WarningPolicy, sources: &Sources) -> Vec<Diagnostic> {
        let Diagnostics { mut list, pragmas, .. } = self;
        list.retain_mut(|diagnostic| {
            let (Severity::Warning, Some(name)) = (diagnostic.severity, diagnostic.name) else { return true };
            let before = pragmas.partition_point(|(at, _)| sources.order(*at, diagnostic.location).is_lt());
            let level = policy.level(name, pragmas[..before].iter().map(|(_, change)| change));
            if level == WarningLevel::Error {
                diagnostic.severity = Severity::Error;
            }
            level != WarningLevel::Ignored
        });
        list
    }
}
