//! The checker's stated limits.

/// Nested statements and operators together. A chain of `else if` or of `+` nests once for each link.
pub(crate) const MAX_NESTING: u32 = 10_000;
/// Declarations that wait for each other: template instances, nested structs and namespaces, constants.
pub(crate) const MAX_DEPENDENCY_DEPTH: u32 = 1024;
pub(crate) const MAX_TEMPLATE_INSTANCES: u32 = 100_000;
/// The scalars of one array.
pub(crate) const MAX_ARRAY_SCALARS: u64 = 1 << 28;
/// The resources of one array. One more stands for an unbounded array in DXIL.
pub(crate) const MAX_ARRAY_RESOURCES: u64 = u32::MAX as u64 - 1;
/// The scalars of a value that is held or copied, rather than only lying in a buffer.
pub(crate) const MAX_VALUE_SCALARS: u64 = 1 << 18;
/// The fields of a struct, with those of the structs in it.
pub(crate) const MAX_FIELDS: u32 = 1 << 16;
/// Nodes of the typed tree. Default arguments and templates can make many from few tokens.
pub(crate) const MAX_EXPRESSIONS: usize = 1 << 23;
pub(crate) const MAX_ARRAY_DIMENSIONS: usize = 32;
/// Checking stops after this many errors.
pub(crate) const MAX_ERRORS: usize = 50;
/// The name of a template instance is cut to this many bytes, since names can double with each level.
pub(crate) const MAX_TYPE_NAME: usize = 4096;
