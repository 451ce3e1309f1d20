//! The text listing in DXC's form: comments that describe the interface, then the module as LLVM assembly.

mod assembly;
mod code;

pub use assembly::write_assembly;
