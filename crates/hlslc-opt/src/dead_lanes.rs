//! For a target that keeps vectors whole: cuts off what is computed only for lanes that nothing reads.

use hlslc_ir::{Body, Module, Op, Value};
use hlslc_lang::{Effect, Operation};

/// A bit for each lane of a vector. Any other value is needed whole or not at all.
type Lanes = u8;
const ALL: Lanes = Lanes::MAX;

/// Makes such scalars undefined in the vectors that are composed of them, which leaves their code dead.
/// Returns whether there were any.
pub fn remove(module: &mut Module, body: &mut Body) -> bool {
    let mut needed = vec![0; body.len()];
    while propagate(module, body, &mut needed) {}
    let mut has_changed = false;
    for value in (0..body.len()).map(Value::at) {
        if body[value].op != Op::Compose || needed[value.index()] == 0 {
            continue;
        }
        for lane in 0..body.operands(value).len() {
            let scalar = body.operand(value, lane);
            if scalar.is_instruction() && needed[scalar.index()] == 0 {
                body.set_operand(value, lane, module.constants.undefined(body[scalar].ty));
                has_changed = true;
            }
        }
    }
    has_changed
}

/// One walk from the end. Returns whether a loop carried a need back to what the walk had passed.
fn propagate(module: &Module, body: &Body, needed: &mut [Lanes]) -> bool {
    let mut is_unfinished = false;
    let is_short_vector =
        |value: Value| module.ty(body, value).is_vector() && module.ty(body, value).lanes() <= Lanes::BITS;
    for (value, inst) in body.iter().rev() {
        let is_root = inst.op.effect() == Effect::Write || inst.op.region().is_some();
        let own = if is_root { ALL } else { needed[value.index()] };
        if own == 0 {
            continue;
        }
        let operands = body.operands_of(inst);
        for (position, &operand) in operands.iter().enumerate().filter(|(_, operand)| operand.is_instruction()) {
            let lanes = match inst.op {
                Op::Compose if is_short_vector(value) => (own >> position & 1) * ALL,
                _ if !is_short_vector(operand) => ALL,
                Op::Extract => {
                    module.constants.as_u32(operands[1]).and_then(|lane| Lanes::checked_shl(1, lane)).unwrap_or(ALL)
                }
                // An undefined divisor could be zero.
                Op::Do(Operation::Divide | Operation::Remainder) if !inst.ty.element().is_float() => ALL,
                Op::Do(operation) if operation.is_elementwise() && operation.effect() == Effect::Pure => own,
                Op::Phi => own,
                _ => ALL,
            };
            is_unfinished |= operand > value && lanes & !needed[operand.index()] != 0;
            needed[operand.index()] |= lanes;
        }
    }
    is_unfinished
}
