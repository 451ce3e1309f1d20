//! The HLSL parser. It takes turns with the checker: the checker asks for one part of a declaration or statement at a
//! time, and the parser asks its [`Host`] whether a name is a type.

mod arena;
mod attribute;
mod declaration;
mod expression;
mod messages;
mod number;
mod parser;
mod skip;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod types;

pub use arena::{Id, List, Mark, Tree};
pub use number::{Number, NumberError, NumberSuffix, NumberValue, character_value, string_value};
pub use parser::{Cursor, Host, MAX_BRACKET_DEPTH, NameKind, Parser, Reported, Result};
pub use tree::*;
pub use types::modifier_spelling;
