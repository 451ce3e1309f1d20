//! Everything that the preprocessor says.

use std::fmt;

use hlslc_source::{Diagnostic, Location};

use crate::limits;

pub enum Message<'a> {
    UnterminatedComment,
    UnknownDirective(&'a str),
    ExpectedMacroName,
    ReservedMacroName(&'a str),
    BadParameterList,
    DuplicateParameter(&'a str),
    HashWithoutParameter,
    PasteAtEdge,
    BadPaste(&'a str),
    UnterminatedCall(&'a str),
    ArgumentCount { name: &'a str, expected: usize, given: usize },
    Redefined(&'a str),
    ExtraTokens(&'a str),
    WithoutIf(&'a str),
    AfterElse(&'a str),
    UnterminatedIf,
    ExpectedInCondition(&'a str),
    BadNumberInCondition(&'a str),
    DivisionByZero,
    ExpectedFileName,
    IncludeInArguments,
    FileNotFound(&'a str),
    BundledHeader(&'a str),
    FileNeedsQuotes(&'a str),
    FileDiffersInCase { wanted: &'a str, found: &'a str },
    FileUnreadable(&'a str, std::io::Error),
    BadLineDirective,
    BadPragmaOperator,
    BadPragma(&'a str),
    UserError(&'a str),
    UserWarning(&'a str),
    UserRemark(&'a str),
    IncludeTooDeep,
    TooManyInclusions,
    TooMuchText,
    TooManyTokens,
    TooMuchExpansion,
    NestedTooDeeply,
    TooManyParameters,
}

pub const DEFINED_HERE: &str = "the macro is defined here";
pub const PREVIOUS_DEFINITION: &str = "the previous definition is here";

impl Message<'_> {
    #[cold]
    pub fn at(self, location: Location) -> Diagnostic {
        let warning = match self {
            Message::Redefined(_) => "macro-redefined",
            Message::ExtraTokens(_) => "extra-tokens",
            Message::BadPragma(_) => "ignored-pragmas",
            Message::UserWarning(_) => "#warnings",
            Message::UserRemark(_) => "#pragma-messages",
            _ => return Diagnostic::error(location, self.to_string()),
        };
        Diagnostic::warning(warning, location, self.to_string())
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Message::*;
        match self {
            UnterminatedComment => write!(f, "this comment has no closing '*/'"),
            UnknownDirective(name) => write!(f, "'#{name}' is not a preprocessor directive"),
            ExpectedMacroName => write!(f, "expected a macro name"),
            ReservedMacroName(name) => write!(f, "'{name}' cannot be the name of a macro"),
            BadParameterList => write!(f, "expected macro parameters: names with commas between them, then ')'"),
            DuplicateParameter(name) => write!(f, "the macro has two parameters named '{name}'"),
            HashWithoutParameter => write!(f, "'#' must be followed by a macro parameter"),
            PasteAtEdge => write!(f, "'##' cannot start or end a macro"),
            BadPaste(text) => write!(f, "pasting makes '{text}', which is not one token; remove the '##'"),
            UnterminatedCall(name) => write!(f, "this use of macro '{name}' has no closing ')'"),
            ArgumentCount { name, expected, given } => {
                write!(f, "macro '{name}' takes {expected} argument(s), but is given {given}")
            }
            Redefined(name) => write!(f, "'{name}' macro redefined"),
            ExtraTokens(directive) => write!(f, "extra tokens at the end of '#{directive}'"),
            WithoutIf(directive) => write!(f, "'#{directive}' without '#if'"),
            AfterElse(directive) => write!(f, "'#{directive}' after '#else'"),
            UnterminatedIf => write!(f, "this conditional has no '#endif'"),
            ExpectedInCondition(what) => write!(f, "expected {what} in the preprocessor condition"),
            BadNumberInCondition(text) => write!(f, "a preprocessor condition needs integers, and {text} is not one"),
            DivisionByZero => write!(f, "division by zero in the preprocessor condition"),
            ExpectedFileName => write!(f, "expected \"file\" or <file>"),
            IncludeInArguments => write!(f, "'#include' cannot stand in the arguments of a macro"),
            FileNotFound(name) => write!(f, "'{name}' file not found"),
            BundledHeader(name) => {
                write!(f, "'{name}' file not found: DXC's bundled headers are not supported; name their folder with -I")
            }
            FileNeedsQuotes(name) => write!(f, "'{name}' is not in an include folder; write \"{name}\" in quotes"),
            FileDiffersInCase { wanted, found } => {
                write!(f, "'{wanted}' file not found; '{found}' differs only in letter case")
            }
            FileUnreadable(path, error) => write!(f, "cannot read '{path}': {error}"),
            BadLineDirective => write!(f, "expected a line number, and perhaps a \"file\", after '#line'"),
            BadPragmaOperator => write!(f, "'_Pragma' takes one string in parentheses"),
            BadPragma(expected) => write!(f, "this pragma is ignored; expected {expected}"),
            UserError(text) | UserWarning(text) | UserRemark(text) => f.write_str(text),
            IncludeTooDeep => write!(f, "includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH),
            TooManyInclusions => write!(f, "files are included more often than the limit of {}", limits::INCLUSIONS),
            TooMuchText => write!(f, "the source and its includes exceed the limit of 1 GiB"),
            TooManyTokens => write!(f, "the source exceeds the limit of {} tokens", limits::TOKENS),
            TooMuchExpansion => write!(f, "macro expansion exceeds the limit of {} tokens", limits::EXPANSION_WORK),
            TooManyParameters => write!(f, "the macro has more parameters than the limit of {}", limits::PARAMETERS),
            NestedTooDeeply => write!(f, "this nests deeper than the preprocessor's limit of {}", limits::NESTING),
        }
    }
}
