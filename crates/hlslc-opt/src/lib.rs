//! The optimiser of hlslc.

mod target;

pub use target::Target;
