//! The errors of the optimiser.

use hlslc_lang::{ShaderModel, Stage};

pub fn too_large(limit: usize) -> String {
    format!("the shader is too large: inlining and unrolling it takes more than the limit of {limit} instructions")
}

pub fn cannot_unroll(limit: u32) -> String {
    format!(
        "could not unroll the loop: its bound is not known at compile time, or is past the limit of {limit} \
         iterations; give one with [unroll(n)], or remove [unroll]"
    )
}

pub fn wrong_stage(intrinsic: &str, stage: Stage) -> String {
    format!("'{intrinsic}' cannot be used in a {} shader", stage.name())
}

pub fn newer_model(intrinsic: &str, least: ShaderModel, model: ShaderModel) -> String {
    format!("'{intrinsic}' needs shader model {least} or later, but the profile has {model}")
}

pub const AMBIGUOUS_RESOURCE: &str =
    "this local resource can refer to more than one global resource; choose among the elements of one array instead";
pub const UNDEFINED_RESOURCE: &str = "this uses a local resource that was never given a global resource";
pub const PARTLY_SET_RESOURCE: &str = "a local resource is set on only some of these paths; set it on all of them";
pub const RESOURCE_USE: &str = "the resource is used here";
pub const NOT_AN_INPUT: &str = "the attribute to evaluate must come straight from an input of the entry point";
pub const SHARED_RESOURCE: &str = "a resource cannot be 'groupshared'; share its index in an array instead";
pub const ATOMIC_TARGET: &str = "an atomic operation needs a groupshared variable or a writable resource";
