//! Removes, in place, all that no effect depends on: also dead phi cycles, empty regions and unread variables.

use hlslc_ir::{Body, Op, Value};
use hlslc_lang::Effect;

const NONE: u32 = u32::MAX;

/// Working memory.
#[derive(Default)]
pub struct Liveness {
    nodes: Vec<Node>,
    pending: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    is_live: bool,
    /// The marker that opens the innermost region around the instruction; for a phi, that of the region it merges.
    owner: u32,
    /// A list of what lives if this does, beside its operands: a region's markers and jumps, a variable's stores.
    first_dependent: u32,
    next_dependent: u32,
}

pub fn remove(body: &mut Body, liveness: &mut Liveness) {
    liveness.link(body);
    liveness.propagate(body);
    for (index, node) in liveness.nodes.iter().enumerate() {
        if !node.is_live {
            body.remove(Value::at(index));
        }
    }
}

impl Liveness {
    fn link(&mut self, body: &Body) {
        self.nodes.clear();
        self.nodes
            .resize(body.len(), Node { is_live: false, owner: NONE, first_dependent: NONE, next_dependent: NONE });
        let (mut open, mut merged) = (NONE, NONE);
        for (value, inst) in body.iter() {
            let index = value.index() as u32;
            self.nodes[value.index()].owner = if matches!(inst.op, Op::Phi) { merged } else { open };
            match inst.op {
                Op::Store => match body.root(body.operand(value, 0)) {
                    root if body.op(root) == Op::Variable => self.depend(index, root.index() as u32),
                    _ => self.mark(index),
                },
                Op::Unreachable if open == NONE => self.mark(index),
                Op::Unreachable => self.depend(index, open),
                op if op.opens_region() => {
                    (open, merged) = (index, index);
                    // A loop that never ends is kept, so that the back end can say so.
                    if matches!(op, Op::Loop(region) if body.regions[region].exits == 0) {
                        self.mark(index);
                    }
                }
                op if let Some(region) = op.region() => {
                    merged = body.regions[region].open.index() as u32;
                    self.depend(index, merged);
                    if matches!(op, Op::End(_)) {
                        open = self.nodes[merged as usize].owner;
                    }
                }
                op if op.effect() == Effect::Write => self.mark(index),
                _ => {}
            }
        }
    }

    fn depend(&mut self, dependent: u32, on: u32) {
        self.nodes[dependent as usize].next_dependent =
            std::mem::replace(&mut self.nodes[on as usize].first_dependent, dependent);
    }

    #[inline]
    fn mark(&mut self, index: u32) {
        if let Some(node) = self.nodes.get_mut(index as usize).filter(|node| !node.is_live) {
            node.is_live = true;
            self.pending.push(index);
        }
    }

    fn propagate(&mut self, body: &Body) {
        while let Some(index) = self.pending.pop() {
            let Node { owner, mut first_dependent, .. } = self.nodes[index as usize];
            self.mark(owner);
            for operand in body.operands(Value::at(index as usize)).iter().filter(|operand| operand.is_instruction()) {
                self.mark(operand.index() as u32);
            }
            while first_dependent != NONE {
                self.mark(first_dependent);
                first_dependent = self.nodes[first_dependent as usize].next_dependent;
            }
        }
    }
}
