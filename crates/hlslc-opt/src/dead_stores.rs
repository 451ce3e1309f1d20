//! Removes the stores to `groupshared` variables and statics that nothing reads, and with them their memory.

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Body, GlobalId, Module, Op, Space, Value};

/// `body` must be the module's only one. Returns whether it had such stores.
pub fn remove(module: &Module, body: &mut Body) -> bool {
    let own_global = |place: Value| match body.op(body.root(place)) {
        Op::Global(id) if matches!(module.globals[id].space, Space::GroupShared | Space::Private) => Some(id),
        _ => None,
    };
    let (mut stores, mut is_read) = (Vec::new(), SecondaryMap::<GlobalId, bool>::new());
    for (value, inst) in body.iter() {
        match (inst.op, body.operands_of(inst)) {
            (Op::Store, &[place, _]) => stores.extend(own_global(place).map(|global| (value, global))),
            // A function from another library may name the variable.
            (Op::Call(_), _) => return false,
            (Op::Access | Op::Compose | Op::Extract, _) => {}
            (_, operands) => {
                operands.iter().filter_map(|&operand| own_global(operand)).for_each(|id| is_read[id] = true)
            }
        }
    }
    stores.retain(|&(_, global)| !is_read[global]);
    stores.iter().for_each(|&(store, _)| body.remove(store));
    !stores.is_empty()
}
