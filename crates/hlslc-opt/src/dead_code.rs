//! Removes, in place, all that no effect depends on: also dead phi cycles, empty regions and unread variables.

use hlslc_ir::{Body, Op, Value};
use hlslc_lang::Effect;

const NONE: u32 = u32::MAX;

/// Working memory.
#[derive(Default)]
pub struct Liveness {
    is_live: Vec<bool>,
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
        if liveness.is_live[sweep as usize] {
            liveness.visit(body, sweep, sweep);
            while let Some(index) = liveness.late.pop() {
                liveness.visit(body, index, sweep);
            }
        }
    }
    for (index, _) in liveness.is_live.iter().enumerate().filter(|(_, is_live)| !**is_live) {
        body.remove(Value::at(index));
    }
}

impl Liveness {
    fn link(&mut self, body: &Body) {
        self.is_live.clear();
        self.is_live.resize(body.len(), false);
        self.owners.resize(body.len(), NONE);
        self.dependents.clear();
        self.dependents.resize(body.len(), NONE);
        let (mut open, mut merged) = (NONE, NONE);
        for (value, inst) in body.iter() {
            let index = value.index();
            self.owners[index] = open;
            match inst.op {
                Op::Compose | Op::Extract | Op::Access | Op::Load => {}
                Op::Do(operation) => self.is_live[index] = operation.effect() == Effect::Write,
                Op::Phi => self.owners[index] = merged,
                Op::Store => match body.root(body.operand(value, 0)) {
                    root if matches!(body.op(root), Op::Variable) => self.depend(index, root.index() as u32),
                    _ => self.is_live[index] = true,
                },
                Op::Unreachable if open == NONE => self.is_live[index] = true,
                Op::Unreachable => self.depend(index, open),
                op if op.opens_region() => {
                    (open, merged) = (index as u32, index as u32);
                    // A loop that never ends is kept, so that the back end can say so.
                    self.is_live[index] = matches!(op, Op::Loop(region) if body.regions[region].exits == 0);
                }
                op if let Some(region) = op.region() => {
                    merged = body.regions[region].open.index() as u32;
                    self.depend(index, merged);
                    if matches!(op, Op::End(_)) {
                        open = self.owners[merged as usize];
                    }
                }
                op => self.is_live[index] = op.effect() == Effect::Write,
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
        if index < sweep {
            self.is_live[index as usize] = true;
        } else if let Some(is_live @ false) = self.is_live.get_mut(index as usize) {
            *is_live = true;
            self.late.push(index);
        }
    }
}
