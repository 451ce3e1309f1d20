//! Diagnostics as text.

use std::fmt::{self, Write};

use serde_json::json;

use crate::{Diagnostic, Place, Severity};

/// The argument of `-fdiagnostics-format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticFormat {
    /// `file:line:column: error: text`, then the source line.
    #[default]
    Clang,
    /// `file(line,column): error: text`, then the source line.
    Msvc,
    /// One JSON object on a line for each diagnostic.
    Json,
}

/// Writes diagnostics for people or tools to read. `color` adds a terminal's escape codes.
pub fn render(diagnostics: &[Diagnostic], format: DiagnosticFormat, color: bool) -> String {
    let mut writer = Writer { text: String::new(), format, color };
    for diagnostic in diagnostics {
        _ = match format {
            DiagnosticFormat::Json => writeln!(writer.text, "{}", to_json(diagnostic)),
            _ => writer.diagnostic(diagnostic),
        };
    }
    writer.text
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(render(std::slice::from_ref(self), DiagnosticFormat::Clang, false).trim_end())
    }
}

impl std::error::Error for Diagnostic {}

const BOLD: &str = "\x1b[1m";
const RED: &str = "\x1b[1;31m";
const GREEN: &str = "\x1b[1;32m";
const MAGENTA: &str = "\x1b[1;35m";
const CYAN: &str = "\x1b[1;36m";
const PLAIN: &str = "\x1b[0m";

fn label(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("error", RED),
        Severity::Warning => ("warning", MAGENTA),
        Severity::Note => ("note", CYAN),
    }
}

struct Writer {
    text: String,
    format: DiagnosticFormat,
    color: bool,
}

impl Writer {
    fn style(&self, code: &'static str) -> &'static str {
        if self.color { code } else { "" }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> fmt::Result {
        for place in &diagnostic.included_from {
            writeln!(self.text, "In file included from {}:{}:", printable(&place.path), place.line)?;
        }
        let (word, hue) = label(diagnostic.severity);
        let (bold, hue, plain) = (self.style(BOLD), self.style(hue), self.style(PLAIN));
        self.text.push_str(bold);
        match &diagnostic.place {
            Some(Place { path, line, column, .. }) if self.format == DiagnosticFormat::Msvc => {
                write!(self.text, "{}({line},{column}): ", printable(path))?;
            }
            Some(Place { path, line, column, .. }) => write!(self.text, "{}:{line}:{column}: ", printable(path))?,
            None => {}
        }
        write!(self.text, "{hue}{word}:{plain} {bold}{}", printable(&diagnostic.message))?;
        if let Some(name) = diagnostic.name {
            let promoted = if diagnostic.severity == Severity::Error { "-Werror," } else { "" };
            write!(self.text, " [{promoted}-W{name}]")?;
        }
        writeln!(self.text, "{plain}")?;
        if let Some(place) = &diagnostic.place {
            let before = place.excerpt[..place.offset_in_excerpt].chars();
            let indent: String = before.map(|c| if c == '\t' { c } else { ' ' }).collect();
            writeln!(self.text, "{}\n{indent}{}^{plain}", printable(&place.excerpt), self.style(GREEN))?;
        }
        diagnostic.notes.iter().try_for_each(|note| self.diagnostic(note))
    }
}

/// Keeps a source file from sending control codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', " ")
}

fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let place = |place: &Place| json!({ "file": place.path, "line": place.line, "column": place.column });
    json!({
        "severity": label(diagnostic.severity).0,
        "message": diagnostic.message,
        "name": diagnostic.name,
        "place": diagnostic.place.as_ref().map(place),
        "included_from": diagnostic.included_from.iter().map(place).collect::<Vec<_>>(),
        "notes": diagnostic.notes.iter().map(to_json).collect::<Vec<_>>(),
    })
}
