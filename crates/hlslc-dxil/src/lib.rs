//! The DXIL back end: lowering to DXIL's operations, then bitcode, container and listing.

pub mod bitcode;
pub mod container;
pub mod listing;
pub mod llvm;
pub mod opcode;
