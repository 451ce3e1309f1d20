//! What both arms of an `if` start by computing is computed once, before it.

use hlslc_ir::{Body, Module, Op, Value, Values};
use hlslc_lang::{Effect, Type};
use rustc_hash::FxHashMap;

use super::{Rewriter, Source};

/// The instructions of an arm, up to its first branch or jump, that give the same value wherever they run.
fn movable<'b>(module: &'b Module, body: &'b Body, start: usize) -> impl Iterator<Item = Value> {
    let straight = body
        .between(Value::at(start - 1), Value::at(body.len()))
        .take_while(|(_, inst)| inst.op.region().is_none() && !inst.op.is_terminator());
    straight.filter_map(move |(value, inst)| {
        let is_movable = match inst.op {
            Op::Variable => false,
            Op::Load => module.space(body, body.operand(value, 0)).is_read_only(),
            op => matches!(op.effect(), Effect::Pure | Effect::Fetch),
        };
        is_movable.then_some(value)
    })
}

fn computation(body: &Body, value: Value, rename: impl Fn(Value) -> Value) -> (Op, Type, Values) {
    let inst = &body[value];
    let mut operands: Values = body.operands_of(inst).iter().map(|&operand| rename(operand)).collect();
    if matches!(inst.op, Op::Do(operation) if operation.is_commutative()) {
        operands.sort_unstable();
    }
    (inst.op, inst.ty, operands)
}

impl Rewriter<'_, '_> {
    /// Copies the shared instructions here. The arms then find them by value numbering.
    pub(super) fn hoist(&mut self, source: &Source<'_>, arms: [usize; 2]) {
        let (body, module) = (source.body, &*self.b.module);
        if arms.iter().any(|&start| movable(module, body, start).next().is_none()) {
            return;
        }
        let in_first: FxHashMap<_, _> =
            movable(module, body, arms[0]).map(|value| (computation(body, value, |own| own), value)).collect();
        // An operand from an arm matches only if it is shared too, so these come in an order in which they can run.
        let (mut twins, mut shared) = (FxHashMap::default(), Vec::new());
        for value in movable(module, body, arms[1]) {
            let renamed = computation(body, value, |operand| twins.get(&operand).copied().unwrap_or(operand));
            if let Some(&twin) = in_first.get(&renamed) {
                twins.insert(value, twin);
                shared.push(twin);
            }
        }
        let origin = self.b.origin;
        for value in shared {
            self.adopt_origin(source, &body[value]);
            let copy = self.instruction(source, value, &body[value]);
            self.define(source, value, copy);
        }
        self.b.origin = origin;
    }
}
