//! DXC's command line. `table.rs` has a row for each flag; this file matches arguments against the rows.

pub(crate) mod response;
mod table;
mod values;

use std::fmt::{self, Write};

use crate::{Diagnostic, DiagnosticFormat, FileSystem, LanguageVersion, Options, Profile, ShaderModel, Stage, Target};
use table::{Flag, Form, GROUPS, REFUSED};

/// A parsed command line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommandLine {
    pub action: Action,
    pub input: Option<String>,
    pub options: Options,
    pub outputs: OutputPaths,
    pub diagnostic_format: DiagnosticFormat,
    /// By default, diagnostics have colour on a terminal.
    pub color: Option<bool>,
    /// `-Vi`: list the files that are included.
    pub show_includes: bool,
    /// What was passed over.
    pub warnings: Vec<Diagnostic>,
    has_profile: bool,
    has_language: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    Compile,
    /// `-P`
    Preprocess,
    /// `-M`
    ListDependencies,
    /// `-dumpbin`
    Inspect,
    Help,
    Version,
}

/// Where results go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputPaths {
    /// `-Fo`
    pub object: Option<String>,
    /// `-Fc`
    pub listing: Option<String>,
    /// `-Fh`
    pub header: Option<String>,
    /// `-Vn`
    pub header_variable: Option<String>,
    /// `-Fe`
    pub diagnostics: Option<String>,
    /// `-Fi`
    pub preprocessed: Option<String>,
    /// `-Frs`
    pub root_signature: Option<String>,
    /// `-Fre`
    pub reflection_blob: Option<String>,
    /// `--reflect-json`
    pub reflection_json: Option<String>,
    /// `-MF`
    pub dependencies: Option<String>,
    /// `-MD`
    pub wants_dependencies: bool,
}

/// What is wrong with a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagError(pub String);

impl fmt::Display for FlagError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FlagError {}

fn flags() -> impl Iterator<Item = &'static Flag> {
    GROUPS.iter().flat_map(|(_, flags)| flags.iter())
}

impl CommandLine {
    /// Reads DXC's arguments, without the program's name. Response files (`@file`) come from `files`.
    pub fn parse<S: AsRef<str>>(
        arguments: impl IntoIterator<Item = S>,
        files: &dyn FileSystem,
    ) -> Result<CommandLine, FlagError> {
        let mut expanded = Vec::new();
        for argument in arguments {
            response::expand(argument.as_ref(), files, 0, &mut expanded).map_err(FlagError)?;
        }
        let mut line = CommandLine {
            action: Action::Compile,
            input: None,
            options: Options::new(Profile { stage: Stage::Pixel, model: ShaderModel(0) }),
            outputs: OutputPaths::default(),
            diagnostic_format: DiagnosticFormat::Clang,
            color: None,
            show_includes: false,
            warnings: Vec::new(),
            has_profile: false,
            has_language: false,
        };
        let mut rest = &expanded[..];
        while let Some(argument) = rest.split_off_first() {
            line.read(argument, &mut rest, files).map_err(FlagError)?;
        }
        if line.options.debug_info {
            expanded.retain(|argument| Some(argument) != line.input.as_ref());
            line.options.dxil.recorded_arguments = expanded;
        }
        line.complete().map_err(FlagError)?;
        Ok(line)
    }

    /// Applies one argument, taking its values from `rest`.
    fn read(&mut self, argument: &str, rest: &mut &[String], files: &dyn FileSystem) -> Result<(), String> {
        let Some(text) = argument.strip_prefix("--").or(argument.strip_prefix(['-', '/'])) else {
            return self.set_input(argument, files);
        };
        let name = text.split('=').next().unwrap_or(text);
        let is_refused = || REFUSED.contains(name) && REFUSED.split(' ').any(|refused| refused == name);
        let found = find(text).filter(|(_, joined)| joined.is_empty() || !is_refused());
        // `/Data/lit.hlsl` could be a flag, `/D`, but is a path if the file exists.
        let is_path = || text.contains(['/', '.']) && files.read(argument.as_ref()).is_ok();
        if argument.starts_with('/') && (found.is_none() && !is_refused() || is_path()) {
            return self.set_input(argument, files);
        }
        let Some((flag, joined)) = found else {
            return Err(if is_refused() {
                format!("DXC's flag '{argument}' is not supported")
            } else {
                unknown(argument, text)
            });
        };
        let count =
            if joined.is_empty() && flag.form != Form::Joined { flag.values.split_whitespace().count() } else { 0 };
        let taken =
            rest.split_off(..count).ok_or_else(|| format!("'{argument}' must be followed by {}", flag.values))?;
        let mut values = [joined; 4];
        for (value, argument) in values.iter_mut().zip(taken) {
            *value = argument;
        }
        (flag.apply)(self, values).map_err(|reason| format!("-{}: {reason}", flag.name()))
    }

    /// As in DXC the last input counts, but only a word that names no file may be passed over.
    fn set_input(&mut self, path: &str, files: &dyn FileSystem) -> Result<(), String> {
        let Some(first) = self.input.replace(path.to_owned()) else { return Ok(()) };
        if files.read(first.as_ref()).is_ok() {
            return Err(format!("there are two input files, '{first}' and '{path}'"));
        }
        self.warnings.push(Diagnostic::warning(format!("'{first}' is neither a flag nor a file, and is ignored")));
        Ok(())
    }

    /// Settles what depends on several flags.
    fn complete(&mut self) -> Result<(), String> {
        let options = &mut self.options;
        if options.backward_compatible && !self.has_language {
            options.language = LanguageVersion::V2016;
        }
        if options.debug_info && options.target == Target::Spirv {
            let debug = &mut options.spirv.debug;
            (debug.files, debug.source, debug.lines) = (true, true, true);
        }
        let OutputPaths { object, listing, header, root_signature, reflection_blob, reflection_json, .. } =
            &self.outputs;
        let others = [object, header, root_signature, reflection_blob, reflection_json];
        options.listing = listing.is_some() || others.iter().all(|path| path.is_none());
        options.dxil.separate_reflection = reflection_blob.is_some() || reflection_json.is_some();
        match self.action {
            Action::Compile if reflection_blob.is_some() && options.target != Target::Dxil => {
                Err("-Fre is only for DXIL; --reflect-json serves both targets".to_owned())
            }
            Action::Compile if !self.has_profile => Err("no profile is given; add one, such as -T ps_6_0".to_owned()),
            Action::Compile | Action::Preprocess | Action::ListDependencies if self.has_profile => options.check(),
            _ => Ok(()),
        }
    }
}

/// The flag with the longest name that fits, and the value joined to it.
fn find(text: &str) -> Option<(&'static Flag, &str)> {
    let fits = |flag: &'static Flag| {
        let joined = flag.names.iter().find_map(|name| text.strip_prefix(name))?;
        match flag.form {
            _ if joined.is_empty() => Some((flag, joined)),
            Form::Joined | Form::JoinedOrSeparate => Some((flag, joined)),
            Form::Separate if flag.values.is_empty() || flag.values.contains(' ') => None,
            Form::Separate => Some((flag, joined.strip_prefix('=')?)),
        }
    };
    let starts_alike = |flag: &&Flag| flag.initials >> (text.bytes().next().unwrap_or(0) % 64) & 1 != 0;
    flags().filter(starts_alike).filter_map(fits).min_by_key(|(_, joined)| joined.len())
}

fn unknown(argument: &str, text: &str) -> String {
    let name = text.split('=').next().unwrap_or(text).to_lowercase();
    let distance = |flag: &Flag| strsim::osa_distance(&flag.name().trim_end_matches('=').to_lowercase(), &name);
    match flags().min_by_key(|flag| distance(flag)).filter(|flag| distance(flag) <= name.len() / 3) {
        Some(nearest) => format!("unknown flag '{argument}'; did you mean '-{}'?", nearest.name()),
        None => format!("unknown flag '{argument}'; --help lists the flags"),
    }
}

/// The text of `--help`.
pub fn help() -> String {
    let mut text = "Compiles HLSL to DXIL or SPIR-V.\n\nUsage: hlslc -T PROFILE [FLAGS] FILE\n       hlslc build JOBS [...]    (see hlslc build --help)\n\n\
        Flags start with - or /. @FILE reads more arguments from a file.\n"
        .to_owned();
    for (title, flags) in GROUPS {
        _ = writeln!(text, "\n{title}:");
        for flag in *flags {
            let gap = if flag.form == Form::Joined { "" } else { " " };
            let usage = format!("-{}{gap}{}", flag.names.join(", -"), flag.values);
            let line_break = if usage.len() > 36 { format!("\n{:38}", "") } else { String::new() };
            _ = writeln!(text, "  {usage:36}{line_break} {}", flag.help);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MemoryFiles, ResourceClass, WarningLevel, spirv};

    fn parse(line: &str) -> Result<CommandLine, String> {
        let mut files = MemoryFiles::default();
        files
            .add("/Data/a.hlsl", "")
            .add("flags.rsp", "# comment\r\n-T cs_6_6\n-I \"my dir\\sub\" -DS=\\\"x\\\"")
            .add("loop", "@loop");
        CommandLine::parse(line.split(' '), &files).map_err(|error| error.0)
    }

    #[test]
    fn values_are_joined_or_separate_after_either_prefix() {
        let line = parse("/Tvs_6_2 -E run -DA /D B=2 /Data/a.hlsl -Foa.bin -WX -Wno-conversion -HV 2018").unwrap();
        assert_eq!(line.options.profile, Profile { stage: Stage::Vertex, model: ShaderModel(2) });
        assert_eq!((line.options.entry.as_str(), line.input.as_deref()), ("run", Some("/Data/a.hlsl")));
        assert_eq!(line.options.defines, [("A".into(), "1".into()), ("B".into(), "2".into())]);
        assert_eq!(line.outputs.object.as_deref(), Some("a.bin"));
        assert_eq!(line.options.warnings.levels, [("conversion".into(), WarningLevel::Ignored)]);
        assert!(line.options.warnings.as_errors && !line.options.listing);
    }

    #[test]
    fn flags_with_several_values() {
        let options = parse("-T ps_6_0 -spirv -fvk-t-shift 8 all -fvk-bind-globals 3 1").unwrap().options.spirv;
        assert_eq!(options.shifts, [spirv::Shift { class: ResourceClass::Srv, amount: 8, space: None }]);
        assert_eq!(options.globals_slot, Some(spirv::Slot { set: 1, binding: 3 }));
    }

    #[test]
    fn response_files() {
        let options = parse("@flags.rsp").unwrap().options;
        assert_eq!(options.include_folders, ["my dir\\sub"]);
        assert_eq!(options.defines, [("S".into(), "\"x\"".into())]);
        assert!(parse("@loop").unwrap_err().contains("limit"));
    }

    #[test]
    fn mistakes_are_explained() {
        for (line, expected) in [
            ("-T ps_6_0 -sprv", "did you mean '-spirv'"),
            ("-T ps_6_0 -ast-dump", "'-ast-dump' is not supported"),
            ("-T px_6_0", "'px_6_0' is not a profile"),
            ("-T ms_6_0", "needs shader model 6.5"),
            ("-T ps_6_0 -enable-16bit-types", "needs shader model 6.2"),
            ("-T ps_6_0 -fvk-b-shift 1", "must be followed by"),
            ("a.hlsl", "no profile"),
            ("-T ps_6_0 loop flags.rsp", "two input files"),
        ] {
            assert!(parse(line).unwrap_err().contains(expected), "{line}");
        }
    }

    #[test]
    fn every_name_finds_its_own_row() {
        for flag in flags() {
            assert!(flag.names.iter().all(|name| find(name).is_some_and(|found| std::ptr::eq(found.0, flag))));
            assert!(!REFUSED.split_whitespace().any(|name| flag.names.contains(&name)), "{}", flag.name());
        }
    }
}
