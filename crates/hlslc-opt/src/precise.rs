//! Spreads `precise` backwards to everything that a precise value is computed from.

use hlslc_ir::{Body, Module, Op, Value};

pub fn spread(module: &mut Module) {
    if std::mem::take(&mut module.has_pending_precise) {
        module.functions.values_mut().for_each(|function| spread_in(&mut function.body));
    }
}

fn spread_in(body: &mut Body) {
    let mut pending = Vec::new();
    // Each store by the kind of its root, and for each phi the test that chooses among its operands.
    let mut stores = Vec::new();
    let mut tests = vec![Value::NONE; body.len()];
    for (value, inst) in body.iter() {
        match inst.op {
            Op::Precise => pending.push(value),
            Op::Store => stores.push((storage(body, body.operand(value, 0)), body.operand(value, 1))),
            Op::End(region) => body.phis(value).for_each(|phi| tests[phi.index()] = body.regions[region].open),
            _ => {}
        }
    }
    let mut is_seen = vec![false; body.len()];
    while let Some(value) = pending.pop() {
        if !value.is_instruction() || std::mem::replace(&mut is_seen[value.index()], true) {
            continue;
        }
        body[value].precise = true;
        pending.extend(body.operands(value));
        pending.push(tests[value.index()]);
        if matches!(body[value].op, Op::Variable | Op::Global(_)) {
            let own = storage(body, value);
            pending.extend(stores.extract_if(.., |(root, _)| *root == own).map(|(_, stored)| stored));
        }
    }
}

/// What tells the storage of a place from others.
fn storage(body: &Body, place: Value) -> (Op, Value) {
    let root = body.root(place);
    (body.op(root), if body.op(root) == Op::Variable { root } else { Value::NONE })
}
