//! Errors and warnings as the library's users get them: self-contained, with their places looked up.

use hlslc_source::{Location, Names, Severity, Sources};

/// An error, a warning, or a note on one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// A warning's name, without `-W`. It is kept when `-WX` makes the warning an error.
    pub name: Option<&'static str>,
    /// None if the fault is in the options.
    pub place: Option<Place>,
    /// The `#include` lines that lead to the place, outermost first.
    pub included_from: Vec<Place>,
    /// The macros that the place was expanded from, then the compiler's own notes.
    pub notes: Vec<Diagnostic>,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The line, or of a very long line the part around the column.
    pub excerpt: String,
    /// The column's offset in `excerpt`.
    pub offset_in_excerpt: usize,
}

/// How many bytes of a line are kept on each side of the column.
const EXCERPT_REACH: usize = 200;
/// How many macros are traced for one diagnostic.
const MACRO_NOTES: usize = 6;

impl Place {
    fn of(location: Location, sources: &Sources) -> Option<Place> {
        let position = sources.position(location)?;
        let text = position.line_text;
        let offset = text.floor_char_boundary(position.column as usize - 1);
        let start = text.floor_char_boundary(offset.saturating_sub(EXCERPT_REACH));
        let end = text.floor_char_boundary(offset + EXCERPT_REACH);
        Some(Place {
            path: position.path.to_owned(),
            line: position.line,
            column: position.column,
            excerpt: text[start..end].to_owned(),
            offset_in_excerpt: offset - start,
        })
    }
}

impl Diagnostic {
    /// An error without a place.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message.into(), None)
    }

    /// A warning without a place or a name.
    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message.into(), None)
    }

    fn new(severity: Severity, message: String, place: Option<Place>) -> Diagnostic {
        Diagnostic { severity, message, name: None, place, included_from: Vec::new(), notes: Vec::new() }
    }

    pub(crate) fn resolve(raw: hlslc_source::Diagnostic, sources: &Sources, names: &Names) -> Diagnostic {
        let note = |message, location| Diagnostic::new(Severity::Note, message, Place::of(location, sources));
        let uses = std::iter::successors(sources.macro_use(raw.location), |step| sources.macro_use(step.invocation));
        let mut notes: Vec<_> = uses
            .take(MACRO_NOTES)
            .map(|step| note(format!("expanded from macro '{}'", &names[step.name]), step.spelling))
            .collect();
        notes.reverse();
        notes.extend(raw.notes.into_iter().map(|each| note(each.message, each.location)));

        let includer = |location: &Location| Some(sources.included_from(sources.file_of(*location)?));
        let includes = std::iter::successors(includer(&raw.location), includer);
        let mut included_from: Vec<_> = includes.filter_map(|location| Place::of(location, sources)).collect();
        included_from.reverse();

        let place = Place::of(raw.location, sources);
        Diagnostic { severity: raw.severity, message: raw.message, name: raw.name, place, included_from, notes }
    }
}
