//! The tests of hlslc that span its crates and need only Rust. `docs/testing.md` describes them.

pub mod file_test;
pub mod generator;
pub mod interpreter;
pub mod mutation;
pub mod shrink;
