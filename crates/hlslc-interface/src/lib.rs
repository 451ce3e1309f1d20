//! What an application sees of a shader: its bindings, signatures and root signature.

pub mod binding;
mod messages;
pub mod reflection;
pub mod root_signature;
pub mod semantic;
pub mod signature;
