//! Refuses intrinsics that the stage or the shader model lacks. Dead code may name them, so this runs last.

use hlslc_ir::{Module, Op};
use hlslc_lang::{Effect, Operation, intrinsic};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashSet;

use crate::{Options, messages};

pub fn check(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
    for (id, function) in module.functions.iter().filter(|(_, function)| !function.body.is_empty()) {
        let stage = module
            .entries
            .iter()
            .find(|entry| entry.functions().any(|root| root.function == id))
            .map(|entry| entry.stage);
        let mut checked = FxHashSet::default();
        for (_, inst) in function.body.iter() {
            let Op::Do(operation) = inst.op else { continue };
            if is_universal(operation) || !checked.insert(operation) {
                continue;
            }
            let Some(row) = intrinsic::of_operation(operation) else { continue };
            if let Some(stage) = stage.filter(|&stage| !row.stages.contains(stage)) {
                module.report(diagnostics, inst.origin, messages::wrong_stage(row.name(), stage));
            } else if row.least_model > options.model && !options.is_vulkan {
                module.report(
                    diagnostics,
                    inst.origin,
                    messages::newer_model(row.name(), row.least_model, options.model),
                );
            }
        }
    }
}

fn is_universal(operation: Operation) -> bool {
    operation.is_elementwise() && operation.effect() == Effect::Pure
}
