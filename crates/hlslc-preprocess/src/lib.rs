//! The HLSL preprocessor of hlslc: text to tokens, in one pass.
//!
//! It is most of a typical compile, so it does only what the tokens need. Inactive text and comments are skipped
//! with vector searches, a guarded header is not opened twice, a macro's body is lexed when the macro is first used,
//! and lines are counted only for diagnostics.

mod chunk;
mod condition;
mod deferred;
mod directive;
mod expand;
mod include;
mod lexer;
mod limits;
mod macros;
mod messages;
mod pragma;
mod preprocessor;
mod print;
mod skip;
#[cfg(test)]
mod tests;
mod token;

use hlslc_source::{Diagnostics, FileSystem, MemoryFiles, Names, SourceText, Sources};

pub use print::print;
pub use token::{Token, TokenFlags, TokenKind};

/// How to preprocess.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Directives that run before the main file: the predefined macros and those of the command line.
    pub prelude: &'a str,
    pub include_folders: &'a [String],
    pub ignore_line_directives: bool,
    /// Expands the operands of `##` before pasting them, as FXC does.
    pub legacy_macro_expansion: bool,
    /// What `__has_feature` is true for.
    pub features: &'a [&'a str],
    /// Keeps every pragma as a token, for [`print`].
    pub keep_pragmas: bool,
    /// A macro to expand after the last line, for `-rootsig-define`.
    pub final_macro: Option<&'a str>,
    /// An entry point. A function of an included file then becomes a prototype, unless it is that or something names it.
    pub only_bodies_for: Option<&'a str>,
}

/// A translation unit.
#[derive(Debug, Default)]
pub struct Preprocessed {
    /// Ends with [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The expansion of [`Options::final_macro`], if that is defined.
    pub final_macro: Option<Vec<Token>>,
    /// The paths of the files that were read, the main file first.
    pub files_read: Vec<String>,
    /// The paths at which an include was looked for in vain. A new file at one of them may change the result.
    pub files_missing: Vec<String>,
}

/// Preprocesses the main file, which has the given path and text. `sources` must be empty.
pub fn preprocess(
    path: &str,
    text: SourceText,
    options: &Options,
    files: &dyn FileSystem,
    names: &mut Names,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let (mut options, before) = (*options, diagnostics.clone());
    loop {
        if let Some(unit) =
            preprocessor::Preprocessor::new(&options, files, names, sources, diagnostics).run(path, text.clone())
        {
            return unit;
        }
        (*sources, *diagnostics, options.only_bodies_for) = (Sources::new(), before.clone(), None);
    }
}

/// Preprocesses a text that includes nothing, under the name `main.hlsl`.
pub fn tokenize(text: &str, names: &mut Names, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Vec<Token> {
    let files = MemoryFiles::default();
    preprocess("main.hlsl", text.into(), &Options::default(), &files, names, sources, diagnostics).tokens
}
