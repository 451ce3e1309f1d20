//! The errors of lowering.

pub fn recursion(function: &str) -> String {
    format!("recursive functions are not allowed: '{function}' calls itself, directly or through others")
}

pub fn circular_initializer(variable: &str) -> String {
    format!("the initialiser of '{variable}' depends on its own value")
}

pub fn static_resource_in_library(variable: &str) -> String {
    format!("'{variable}' cannot keep a resource between calls of exported functions; make it 'static const'")
}

pub fn past_the_vector(lanes: u32) -> String {
    format!("this index is always out of bounds: the vector has {lanes} components")
}

pub const READ_ONLY: &str = "this is read-only and cannot be written";
pub const ATOMIC_TARGET: &str = "an atomic operation needs a groupshared variable or a writable resource";
pub const NOT_A_STREAM: &str = "a stream must be a parameter of the entry point";
pub const UNBOUNDED_STRUCT_ARRAY: &str = "an unbounded array of structs cannot hold resources";
pub const NO_PARTITIONING: &str = "tessellation factors can be processed only in a hull shader with a partitioning";
