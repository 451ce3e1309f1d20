//! Removes, in place, all that no effect depends on: also dead phi cycles, empty regions and unread variables.
//! Notes which of the rest have several uses.

use hlslc_ir::{Body, Op, Value};
use hlslc_lang::Effect;

const NONE: u32 = u32::MAX;

/// Working memory.
#[derive(Default)]
pub struct Liveness {
    /// How often each instruction has been found to be needed, up to many times.
    uses: Vec<u8>,
    /// The marker that opens the innermost region around each instruction; for a phi, that of the region it merges.
    owners: Vec<u32>,
    /// Lists of what lives if an instruction does, beside its operands: a region's markers and jumps, a variable's
    /// stores. Each starts at the region or variable, and each member names the next.
    dependents: Vec<u32>,
    /// What was found to be live after the sweep had passed it.
    late: Vec<u32>,
}

pub fn remove(body: &mut Body, liveness: &mut Liveness) {
    liveness.link(body);
    // Uses come after definitions, so one sweep backwards finds nearly everything.
    for sweep in (0..body.len() as u32).rev() {
        if liveness.uses[sweep as usize] > 0 {
            liveness.visit(body, sweep, sweep);
            while let Some(index) = liveness.late.pop() {
                liveness.visit(body, index, sweep);
            }
        }
    }
    for (index, &uses) in liveness.uses.iter().enumerate() {
        match uses {
            0 => body.remove(Value::at(index)),
            _ => body[Value::at(index)].is_shared = uses > 1,
        }
    }
}

impl Liveness {
    fn link(&mut self, body: &Body) {
        self.uses.clear();
        self.uses.resize(body.len(), 0);
        self.owners.resize(body.len(), NONE);
        self.dependents.clear();
        self.dependents.resize(body.len(), NONE);
        let (mut open, mut merged) = (NONE, NONE);
        for (value, inst) in body.iter() {
            let index = value.index();
            self.owners[index] = open;
            match inst.op {
                Op::Compose | Op::Extract | Op::Access | Op::Load => {}
                Op::Do(operation) => self.uses[index] = u8::from(operation.effect() == Effect::Write),
                Op::Phi => self.owners[index] = merged,
                Op::Store => match body.root(body.operand(value, 0)) {
                    root if matches!(body.op(root), Op::Variable) => self.depend(index, root.index() as u32),
                    _ => self.uses[index] = 1,
                },
                Op::Unreachable if open == NONE => self.uses[index] = 1,
                Op::Unreachable => self.depend(index, open),
                op if op.opens_region() => {
                    (open, merged) = (index as u32, index as u32);
                    // A loop that never ends is kept, so that the back end can say so.
                    self.uses[index] = u8::from(matches!(op, Op::Loop(region) if body.regions[region].exits == 0));
                }
                op if let Some(region) = op.region() => {
                    merged = body.regions[region].open.index() as u32;
                    self.depend(index, merged);
                    if matches!(op, Op::End(_)) {
                        open = self.owners[merged as usize];
                    }
                }
                op => self.uses[index] = u8::from(op.effect() == Effect::Write),
            }
        }
    }

    fn depend(&mut self, dependent: usize, on: u32) {
        self.dependents[dependent] = std::mem::replace(&mut self.dependents[on as usize], dependent as u32);
    }

    #[inline(always)]
    fn visit(&mut self, body: &Body, index: u32, sweep: u32) {
        self.mark(self.owners[index as usize], sweep);
        self.mark(self.dependents[index as usize], sweep);
        for operand in body.operands(Value::at(index as usize)).iter().filter(|operand| operand.is_instruction()) {
            self.mark(operand.index() as u32, sweep);
        }
    }

    #[inline(always)]
    fn mark(&mut self, index: u32, sweep: u32) {
        let Some(uses) = self.uses.get_mut(index as usize) else { return };
        if index >= sweep && *uses == 0 {
            self.late.push(index);
        }
        *uses = uses.saturating_add(1);
    }
}
