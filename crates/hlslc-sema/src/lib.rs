//! The HLSL type checker: from tokens to a typed tree.
//!
//! What an included file declares is only noted, with its place among the tokens. A struct's members, a function's
//! signature and body and a constant's value are parsed and checked when something needs them. Templates work the
//! same way, once for each instance.

mod built_in;
mod checker;
mod declare;
mod entry;
mod expression;
mod flow;
mod limits;
mod messages;
mod scope;
mod statement;
mod suggest;
mod template;
pub mod tree;
mod types;

use hlslc_lang::{LanguageVersion, Profile};
use hlslc_preprocess::Token;
use hlslc_source::{Diagnostics, Names, Sources};

/// The flags that change what a shader means.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    pub profile: Profile,
    /// Unused for a library.
    pub entry: &'a str,
    pub version: LanguageVersion,
    pub enable_16bit_types: bool,
    /// `-Zpr`
    pub row_major: bool,
    pub spirv: bool,
    /// `-fcheck-unused`: checks what included files declare even if nothing uses it.
    pub check_unused: bool,
    /// `-Gec`: uniform globals can be assigned to.
    pub backward_compatible: bool,
    /// Whether a library exports every function that is not `static`.
    pub external_linkage: bool,
    /// `-exports`: lists such as `a;b,c=d`, which exports `a`, and `d` as `b` and `c`. If there are any, a library
    /// has nothing else.
    pub exports: &'a [String],
    pub export_shaders_only: bool,
    /// Whether ray payloads must say which stages read and write their fields.
    pub payload_qualifiers: bool,
}

impl Options<'_> {
    /// The defaults, with the entry point `main`.
    pub fn new(profile: Profile) -> Self {
        Options {
            profile,
            entry: "main",
            version: LanguageVersion::default(),
            enable_16bit_types: false,
            row_major: false,
            spirv: false,
            check_unused: false,
            backward_compatible: false,
            external_linkage: false,
            exports: &[],
            export_shaders_only: false,
            payload_qualifiers: false,
        }
    }
}

/// Checks a translation unit. The program is complete only if `diagnostics` has no errors afterwards.
pub fn check(
    tokens: &[Token],
    options: &Options,
    names: &mut Names,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> tree::Program {
    let mut checker = checker::Checker::new(tokens, options, names, sources, diagnostics);
    checker.translation_unit();
    checker.entry_points();
    checker.program
}
