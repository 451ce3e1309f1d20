//! The HLSL preprocessor of hlslc.

mod token;

pub use token::{Token, TokenFlags, TokenKind};
