//! Bounds that keep time and memory small on any input. Each is a row of `docs/limits.md`.

pub const INCLUDE_DEPTH: usize = 200;
pub const INCLUSIONS: usize = 200_000;
/// Tokens in the translation unit.
pub const TOKENS: usize = 1 << 24;
/// Tokens that macro expansion handles, all expansions together. A byte made by `#` or `##` counts as a token.
pub const EXPANSION_WORK: usize = 1 << 25;
/// Macro calls in the arguments of macro calls, and operators within operators in `#if`.
pub const NESTING: u32 = 1024;
/// Parameters of one macro.
pub const PARAMETERS: usize = 256;
