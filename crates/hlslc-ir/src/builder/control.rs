//! Regions and the jumps out of them.
//!
//! Callers skip the arms of a constant condition themselves, and build nothing while [`Builder::is_reachable`] is false.

use hlslc_lang::{Effect, Hint, Operation, Type};

use super::slots::{Jumps, Levels, Merge};
use crate::{Builder, Op, Region, RegionId, Slot, Value, Values};

/// The most lanes of arithmetic that both arms of an `if` may have together, to become selects.
const SELECT_COST: u32 = 8;
/// The most instructions that such an `if` can span.
const SELECT_SPAN: usize = 96;

/// The most scopes, each directly in the last, that move at once.
const MAX_SUNK_SCOPES: usize = 4;

/// The most phis that are followed to show that a loop leaves a value alone.
const MAX_WEB: usize = 32;

pub(super) struct Frame {
    region: RegionId,
    kind: Kind,
    /// The state at the start of each arm.
    levels: Levels,
    numbered: usize,
    exits: Jumps,
    continues: Jumps,
    /// The slots that change in a loop, with their phis.
    carried: Vec<(Slot, Value)>,
    /// Whether a checkpoint depends on where its marker is.
    is_pinned: bool,
}

impl Frame {
    fn new(region: RegionId, kind: Kind, levels: Levels, numbered: usize) -> Frame {
        let (exits, continues, carried) = Default::default();
        Frame { region, kind, levels, numbered, exits, continues, carried, is_pinned: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    If,
    /// An `if` whose first arm jumps away: it has ended, and the second arm follows it.
    Guard,
    Switch,
    Loop,
    Scope,
}

/// A point to which the builder can go back, within one arm.
pub struct Checkpoint {
    insts: usize,
    operands: usize,
    numbered: usize,
    levels: Levels,
    /// The exits and continues of each open region.
    jumps: Vec<(usize, usize)>,
}

impl Builder<'_> {
    pub fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    fn begin(&mut self, kind: Kind, op: fn(RegionId) -> Op, hint: Hint, operands: &[Value]) -> RegionId {
        if kind != Kind::Scope && self.simplifies {
            self.sink_scopes();
        }
        let region = self.body.regions.next_key();
        let open = self.push(op(region), Type::VOID, operands);
        self.body.regions.push(Region { hint, open, middle: Value::NONE, end: Value::NONE, exits: 0, continues: 0 });
        let (levels, numbered) = (self.work.slots.open(), self.work.numbering.len());
        self.work.frames.push(Frame::new(region, kind, levels, numbered));
        region
    }

    /// Starts here the scopes that nothing has left yet. What they have computed so far is then visible after them.
    fn sink_scopes(&mut self) {
        let is_unused = |frame: &&Frame| frame.kind == Kind::Scope && frame.exits.len() == 0 && !frame.is_pinned;
        let count = self.work.frames.iter().rev().take(MAX_SUNK_SCOPES).take_while(is_unused).count();
        let first = self.work.frames.len() - count;
        for frame in &mut self.work.frames[first..] {
            let open = self.body.regions[frame.region].open;
            self.body.regions[frame.region].open = Value::at(self.body.len());
            self.body.insts.push(self.body[open]);
            self.body.remove(open);
            frame.numbered = self.work.numbering.len();
        }
    }

    fn frame(&mut self) -> &mut Frame {
        self.work.frames.last_mut().expect("a region is open")
    }

    /// Starts the first arm. Follow it with [`Builder::begin_else`] and [`Builder::end`].
    pub fn begin_if(&mut self, condition: Value, hint: Hint) {
        self.begin(Kind::If, Op::If, hint, &[condition]);
        self.assume(condition, true);
    }

    pub fn begin_else(&mut self) {
        let region = self.frame().region;
        self.end_arm();
        self.body.regions[region].middle = self.push(Op::Else(region), Type::VOID, &[]);
        if self.frame().exits.len() == 0 {
            let (levels, numbered) = (self.frame().levels, self.frame().numbered);
            self.end();
            self.work.frames.push(Frame::new(region, Kind::Guard, levels, numbered));
        }
        self.assume(self.body.operand(self.body.regions[region].open, 0), false);
    }

    /// Follow this with a [`Builder::begin_case`] for each case, one of which is the default.
    pub fn begin_switch(&mut self, selector: Value, hint: Hint) -> RegionId {
        let region = self.begin(Kind::Switch, Op::Switch, hint, &[selector]);
        self.is_reachable = false;
        region
    }

    pub fn begin_case(&mut self, constants: &[Value], is_default: bool) {
        let region = self.frame().region;
        self.end_arm();
        self.push(Op::Case { region, is_default }, Type::VOID, constants);
        if let (&[only], false, true) = (constants, is_default, self.simplifies) {
            self.assume_equal(self.body.operand(self.body.regions[region].open, 0), only);
        }
    }

    pub fn begin_scope(&mut self) -> RegionId {
        self.begin(Kind::Scope, Op::Scope, Hint::None, &[])
    }

    /// `changing` must hold, once each, all slots that are written in the loop and were made before it.
    pub fn begin_loop(&mut self, hint: Hint, changing: &[Slot]) -> RegionId {
        let region = self.begin(Kind::Loop, Op::Loop, hint, &[]);
        self.work.clock.write_all();
        for &slot in changing {
            let first = self.read(slot);
            let phi = self.push(Op::Phi, self.work.slots.ty(slot), &[first, first]);
            self.write(slot, phi);
            self.frame().carried.push((slot, phi));
        }
        region
    }

    /// Ends a loop's body. The continuing part is not reachable if nothing continues.
    pub fn begin_continuing(&mut self) {
        let region = self.frame().region;
        if self.is_reachable {
            self.continue_loop(region);
        }
        self.end_arm();
        self.body.regions[region].middle = self.push(Op::Continuing(region), Type::VOID, &[]);
        let continues = std::mem::take(&mut self.frame().continues);
        self.body.regions[region].continues = continues.len() as u32;
        let merge = self.work.slots.merge(&continues);
        let open = self.body.regions[region].open;
        let body_start = Value::at(open.index() + self.frame().carried.len() + 1);
        self.join(&merge, continues.len(), body_start);
    }

    pub fn exit(&mut self, region: RegionId) {
        self.jump(Op::Exit(region), region, |frame| &mut frame.exits);
    }

    pub fn continue_loop(&mut self, region: RegionId) {
        self.jump(Op::Continue(region), region, |frame| &mut frame.continues);
    }

    pub fn unreachable(&mut self) {
        self.push(Op::Unreachable, Type::VOID, &[]);
        self.is_reachable = false;
    }

    fn jump(&mut self, op: Op, region: RegionId, jumps: fn(&mut Frame) -> &mut Jumps) {
        // Regions are numbered as they open.
        let depth = self.work.frames.binary_search_by_key(&region, |frame| frame.region).expect("the region is open");
        let jump = self.push(op, Type::VOID, &[]);
        let frame = &mut self.work.frames[depth];
        self.body[jump].first = jumps(frame).len() as u32;
        self.work.slots.record(frame.levels.own, jumps(frame));
        self.is_reachable = false;
    }

    /// Leaves the innermost region if control gets here, and goes back to the state at its start.
    fn end_arm(&mut self) {
        let Frame { region, levels, numbered, .. } = *self.frame();
        if self.is_reachable {
            self.exit(region);
        }
        self.work.slots.restore(levels.own);
        self.work.numbering.truncate(numbered);
        self.is_reachable = true;
    }

    /// Ends the innermost region. What follows is reachable if anything left it.
    pub fn end(&mut self) {
        let kind = self.frame().kind;
        match kind {
            Kind::Guard => return drop(self.work.frames.pop()),
            Kind::Scope if self.dissolve_scope() => return,
            Kind::Loop if self.is_reachable => self.repeat(),
            _ => {}
        }
        self.end_arm();
        let frame = self.work.frames.pop().expect("a region is open");
        self.work.slots.close(frame.levels);
        let merge = self.work.slots.merge(&frame.exits);
        if frame.kind == Kind::If && frame.exits.len() == 2 && self.dissolve_if(frame.region, &merge) {
            return;
        }
        let end = self.push(Op::End(frame.region), Type::VOID, &[]);
        let region = &mut self.body.regions[frame.region];
        (region.end, region.exits) = (end, frame.exits.len() as u32);
        let open = region.open;
        self.join(&merge, frame.exits.len(), open);
    }

    fn repeat(&mut self) {
        let (region, carried) = (self.frame().region, std::mem::take(&mut self.frame().carried));
        for &(slot, phi) in &carried {
            let next = self.read(slot);
            self.body.set_operand(phi, 1, next);
        }
        self.push(Op::Repeat(region), Type::VOID, &[]);
        self.is_reachable = false;
        // What did not change after all leaves the loop as it came. Its uses inside are mended by the next copy.
        for (_, phi) in carried {
            if let Some(only) = self.only_value(phi, self.body.regions[region].open) {
                self.body.set_operand(phi, 0, only);
                self.body.set_operand(phi, 1, phi);
                self.frame().exits.values_mut().filter(|value| **value == phi).for_each(|value| *value = only);
            }
        }
    }

    /// The one defined value from before a loop that a phi at its top can have, by way of other phis and selects.
    fn only_value(&self, phi: Value, open: Value) -> Option<Value> {
        let (mut web, mut only) = (Values::from_elem(phi, 1), None);
        let mut next = 0;
        while let Some(&merge) = web.get(next) {
            next += 1;
            for &value in &self.body.operands(merge)[usize::from(self.body[merge].op != Op::Phi)..] {
                match self.body.op(value) {
                    _ if (self.fills_undefined && self.is_undefined(value)) || web.contains(&value) => {}
                    _ if value.is_constant() || value < open => {
                        only = Some(only.filter(|&only| only != value).is_none().then_some(value)?)
                    }
                    Op::Phi | Op::Do(Operation::Select) if web.len() < MAX_WEB => web.push(value),
                    _ => return None,
                }
            }
        }
        Some(only.unwrap_or(self.body.operand(phi, 0)))
    }

    /// Gives each slot the value that it has after a marker. Only values from before `start` are visible there.
    fn join(&mut self, merge: &Merge, edges: usize, start: Value) {
        for (slot, values) in merge.columns() {
            let ty = self.work.slots.ty(slot);
            let mut defined = values.iter().copied().filter(|&value| !value.is_none() && !self.is_undefined(value));
            let is_same = |first: Value| {
                let is_strict =
                    !ty.is_numeric() && self.keeps_unset_resources && self.module.types.as_resource(ty).is_some();
                !is_strict || values.iter().all(|&other| other == first)
            };
            let value = match defined.next() {
                None => Value::NONE,
                Some(first)
                    if (first.is_constant() || first < start)
                        && defined.all(|other| other == first)
                        && is_same(first) =>
                {
                    first
                }
                Some(_) => {
                    let operands: Values = values.iter().map(|&value| self.or_undefined(value, ty)).collect();
                    self.push(Op::Phi, ty, &operands)
                }
            };
            self.write(slot, value);
        }
        if edges == 0 {
            self.unreachable();
        }
    }

    fn or_undefined(&mut self, value: Value, ty: Type) -> Value {
        if value.is_none() { self.undefined(ty) } else { value }
    }

    /// Removes the markers of a scope that is left only at its end.
    fn dissolve_scope(&mut self) -> bool {
        let Frame { region, levels, .. } = *self.frame();
        let last = Value::at(self.body.len() - 1);
        match self.frame().exits.len() {
            0 => {}
            1 if self.body[last].op == Op::Exit(region) => {
                self.body.insts.pop();
                self.is_reachable = true;
            }
            _ => return false,
        }
        self.body.remove(self.body.regions[region].open);
        self.work.frames.pop();
        self.work.slots.close(levels);
        true
    }

    /// Runs both arms of a small `if` and selects among their results.
    fn dissolve_if(&mut self, region: RegionId, merge: &Merge) -> bool {
        let Region { hint, open, .. } = self.body.regions[region];
        let end = Value::at(self.body.len());
        if !self.simplifies || hint == Hint::Branch || end.index() - open.index() > SELECT_SPAN {
            return false;
        }
        let cost = self
            .body
            .between(open, end)
            .try_fold(0, |cost, (value, _)| Some(cost + self.speculation_cost(value, region)?));
        let has_aggregates = merge.columns().any(|(slot, _)| self.module.types.is_aggregate(self.work.slots.ty(slot)));
        if has_aggregates || cost.is_none_or(|cost| cost > SELECT_COST && hint != Hint::Flatten) {
            return false;
        }
        let condition = self.body.operand(open, 0);
        for value in (open.index()..end.index()).map(Value::at) {
            match self.body[value].op {
                Op::Nop => {}
                op if op.region().is_some() => self.body.remove(value),
                _ => self.renumber(value),
            }
        }
        for (slot, values) in merge.columns() {
            let ty = self.work.slots.ty(slot);
            let (then, otherwise) = (self.or_undefined(values[0], ty), self.or_undefined(values[1], ty));
            let value = self.select(condition, then, otherwise);
            self.write(slot, value);
        }
        true
    }

    /// What it costs to run an instruction of `region` whatever the condition, if that is allowed.
    fn speculation_cost(&self, value: Value, region: RegionId) -> Option<u32> {
        use Operation::*;
        let inst = &self.body[value];
        match inst.op {
            Op::Else(own) | Op::Exit(own) if own == region => Some(0),
            Op::Compose | Op::Precise => Some(0),
            // Nothing in the arm reads these, so they are left over from reads that were merged with earlier ones.
            Op::Access | Op::Contents | Op::Global(_) => Some(0),
            Op::Extract => self.body.operand(value, 1).is_constant().then_some(0),
            Op::Do(_) if !inst.ty.is_numeric() => None,
            Op::Do(Divide | Remainder) if !inst.ty.element().is_float() => None,
            Op::Do(Negate | Abs | Saturate | Bitcast | Not) => Some(0),
            Op::Do(
                Add | Subtract | Multiply | Mad | And | Or | Xor | ShiftLeft | ShiftRight | Select | Min | Max
                | Convert,
            ) => Some(inst.ty.lanes()),
            Op::Do(operation) if operation.is_comparison() => Some(inst.ty.lanes()),
            Op::Do(operation) if operation.effect() == Effect::Pure => {
                Some(4 * self.ty(*self.body.operands(value).first()?).lanes())
            }
            _ => None,
        }
    }

    /// Marks this point. Follow it with [`Builder::commit`] or [`Builder::roll_back`], in the same arm.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.work.frames.last_mut().into_iter().for_each(|frame| frame.is_pinned = true);
        Checkpoint {
            insts: self.body.insts.len(),
            operands: self.body.operands.len(),
            numbered: self.work.numbering.len(),
            levels: self.work.slots.open(),
            jumps: self.work.frames.iter().map(|frame| (frame.exits.len(), frame.continues.len())).collect(),
        }
    }

    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.work.slots.close(checkpoint.levels);
    }

    /// Forgets all that was built since the checkpoint, and the regions that were opened since.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.body.insts.truncate(checkpoint.insts);
        self.body.operands.truncate(checkpoint.operands);
        self.work.numbering.truncate(checkpoint.numbered);
        self.work.slots.restore(checkpoint.levels.own);
        self.work.slots.close(checkpoint.levels);
        self.work.frames.truncate(checkpoint.jumps.len());
        for (frame, (exits, continues)) in self.work.frames.iter_mut().zip(checkpoint.jumps) {
            frame.exits.truncate(exits);
            frame.continues.truncate(continues);
        }
        self.is_reachable = true;
    }
}
