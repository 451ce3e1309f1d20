//! The checker's stated limits.

/// Nested statements and operators together. A chain of `else if` or of `+` nests once for each link.
pub(crate) const MAX_NESTING: u32 = 10_000;
/// Declarations that wait for each other: template instances, nested structs and namespaces, constants.
pub(crate) const MAX_DEPENDENCY_DEPTH: u32 = 1024;
pub(crate) const MAX_TEMPLATE_INSTANCES: u32 = 100_000;
/// The scalars of one array.
pub(crate) const MAX_ARRAY_SCALARS: u64 = 1 << 28;
pub(crate) const MAX_ARRAY_DIMENSIONS: usize = 32;
/// Checking stops after this many errors.
pub(crate) const MAX_ERRORS: usize = 50;
/// The name of a template instance is cut to this many bytes, since names can double with each level.
pub(crate) const MAX_TYPE_NAME: usize = 4096;
