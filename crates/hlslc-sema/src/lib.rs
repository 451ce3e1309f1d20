//! The HLSL type checker of hlslc.

pub mod tree;
