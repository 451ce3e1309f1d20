//! Regions as SPIR-V's structured constructs.
//!
//! A scope becomes a switch with only a default. SPIR-V lets a branch leave only the innermost loop, or the innermost
//! switch within it. A jump that goes further stops at each merge block on its way, where a phi says that it goes on.

use hlslc_ir::{Op as Ir, RegionId, Value};
use hlslc_lang::{Hint, Type};
use smallvec::SmallVec;
use spirv::{LoopControl, Op, SelectionControl};

use super::Emitter;
use super::values::literal_words;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// How deeply SPIR-V lets constructs nest.
const MAX_DEPTH: u32 = 1023;

#[derive(Clone, Copy, PartialEq)]
enum Construct {
    Selection,
    /// An `if` one of whose arms only jumps away. That is a conditional branch, and needs no merge block.
    Guard,
    Switch,
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    End(RegionId),
    Continuing(RegionId),
}

/// A branch to a merge block or a continue target.
struct Edge {
    from: Id,
    destination: Destination,
    /// For the phis at the destination.
    values: SmallVec<[Id; 4]>,
}

/// A construct that is open.
pub struct Frame {
    construct: Construct,
    /// None for an `if` whose exits go to a switch that was put around it.
    region: Option<RegionId>,
    /// Ids that are lower were made before the construct.
    first_id: Id,
    /// How many values were remembered at its start.
    remembered: usize,
    /// The merge block; for a guard, the block in which its other arm ended.
    merge: Id,
    /// The labels of the arms to come, last first, with none for an arm without a block. A loop's continue target.
    labels: SmallVec<[Id; 2]>,
    exits: Vec<Edge>,
    continues: Vec<Edge>,
    /// A loop's header, and where in the code each of its phis has the operands of the back edge.
    header: Id,
    back_operands: SmallVec<[usize; 4]>,
}

impl Emitter<'_> {
    pub(super) fn begin_block(&mut self, label: Id) {
        self.code.push(Op::Label, &[label]);
        self.block = label;
        self.debug.leave_block();
    }

    /// Ends the block with a branch, before which a loop's header has its `OpLoopMerge`.
    fn branch(&mut self, op: Op, operands: &[u32]) {
        if let Some(operands) = self.function.loop_merge.take() {
            self.code.push(Op::LoopMerge, &operands);
        }
        self.code.push(op, operands);
        self.block = NO_ID;
    }

    /// Moves on to a new block if this one is a loop's header, which can end only with a plain branch.
    fn leave_header(&mut self) {
        if self.function.loop_merge.is_some() {
            let label = self.out.new_id();
            self.branch(Op::Branch, &[label]);
            self.begin_block(label);
        }
    }

    /// Ends the block with an instruction that leads to no other.
    pub(super) fn terminate(&mut self, op: Op, operands: &[u32]) {
        self.leave_header();
        self.branch(op, operands);
    }

    fn open(&mut self, construct: Construct, region: Option<RegionId>) -> Id {
        self.function.depth += u32::from(construct != Construct::Guard);
        if self.function.depth == MAX_DEPTH + 1 && construct != Construct::Guard {
            self.error(Message::NestedTooDeeply(MAX_DEPTH));
        }
        let merge = self.out.new_id();
        self.function.frames.push(Frame {
            construct,
            region,
            first_id: merge,
            remembered: self.function.remembered_count(),
            merge: if construct == Construct::Guard { NO_ID } else { merge },
            labels: SmallVec::new(),
            exits: Vec::new(),
            continues: Vec::new(),
            header: NO_ID,
            back_operands: SmallVec::new(),
        });
        merge
    }

    fn frame(&mut self) -> &mut Frame {
        self.function.frames.last_mut().expect("a construct is open")
    }

    pub(super) fn begin_scope(&mut self, region: RegionId) {
        self.leave_header();
        let merge = self.open(Construct::Switch, Some(region));
        let (zero, label) = (self.u32_id(0), self.out.new_id());
        self.code.push(Op::SelectionMerge, &[merge, 0]);
        self.branch(Op::Switch, &[zero, label]);
        self.begin_block(label);
    }

    /// The jump that is all of the arm after `marker`.
    fn lone_jump(&self, marker: Value) -> Option<Value> {
        Some(self.body.next(marker)).filter(|&first| matches!(self.body[first].op, Ir::Exit(_) | Ir::Continue(_)))
    }

    pub(super) fn begin_if(&mut self, marker: Value, region: RegionId) {
        let mut own = Some(region);
        if self.function.left_from_within.contains(&region) {
            self.begin_scope(region);
            own = None;
        }
        let condition = self.id(self.body.operand(marker, 0));
        let jumps = [marker, self.body.regions[region].middle].map(|arm| self.lone_jump(arm));
        let goes_out = |jump: Option<Value>| jump.is_some_and(|jump| self.body[jump].op.region() != own);
        let is_guard = jumps.iter().any(|&jump| goes_out(jump));
        let direct = if is_guard {
            jumps.iter().position(|&jump| goes_out(jump))
        } else {
            jumps.iter().rposition(Option::is_some)
        };
        if !is_guard {
            self.leave_header();
        }
        // The values of the direct edge are computed here, so they outlive the construct.
        let edge = direct.and_then(|arm| jumps[arm]).map(|jump| self.edge_of(jump));
        let merge = self.open(if is_guard { Construct::Guard } else { Construct::Selection }, own);
        let mut labels = [0, 1].map(|arm| if direct == Some(arm) { NO_ID } else { self.out.new_id() });
        let direct_target = edge.map_or(NO_ID, |edge| self.route(edge));
        let [then, otherwise] = labels.map(|label| if label == NO_ID { direct_target } else { label });
        if !is_guard {
            self.code.push(Op::SelectionMerge, &[merge, selection_control(self.body.regions[region].hint)]);
        }
        self.branch(Op::BranchConditional, &[condition, then, otherwise]);
        labels.reverse();
        self.frame().labels = labels.into();
        self.next_arm();
    }

    pub(super) fn begin_switch(&mut self, marker: Value, region: RegionId) {
        self.leave_header();
        let body = self.body;
        let mut operands = Words::from_slice(&[self.id(body.operand(marker, 0)), NO_ID]);
        let is_default = |case: Value| matches!(body[case].op, Ir::Case { is_default: true, .. });
        let empty_default = body.cases(region).find(|&case| is_default(case)).and_then(|case| self.lone_jump(case));
        let edge = empty_default.filter(|&jump| body[jump].op == Ir::Exit(region)).map(|jump| self.edge_of(jump));
        let merge = self.open(Construct::Switch, Some(region));
        let is_default_direct = edge.map(|edge| self.route(edge)).is_some();
        for case in body.cases(region) {
            let label = if is_default(case) && is_default_direct { NO_ID } else { self.out.new_id() };
            self.frame().labels.push(label);
            if is_default(case) {
                operands[1] = if is_default_direct { merge } else { label };
                continue;
            }
            for constant in body.operands(case).iter().filter_map(|&value| self.module.constants.as_scalar(value)) {
                operands.extend(literal_words(constant).into_iter().chain([label]));
            }
        }
        self.frame().labels.reverse();
        self.code.push(Op::SelectionMerge, &[merge, selection_control(body.regions[region].hint)]);
        self.branch(Op::Switch, &operands);
    }

    /// Starts an arm of an `if` or a `switch`.
    pub(super) fn next_arm(&mut self) {
        let frame = self.frame();
        let (label, remembered) = (frame.labels.pop(), frame.remembered);
        if frame.construct != Construct::Guard {
            self.function.forget_since(remembered);
        }
        if let Some(label) = label.filter(|&label| label != NO_ID) {
            self.begin_block(label);
        }
    }

    pub(super) fn begin_loop(&mut self, marker: Value, region: RegionId) {
        let body = self.body;
        let initial: Words = body.phis(marker).map(|phi| self.id(body.operand(phi, 0))).collect();
        let before = self.block;
        let merge = self.open(Construct::Loop, Some(region));
        let (header, continuing) = (self.out.new_id(), self.out.new_id());
        self.branch(Op::Branch, &[header]);
        self.begin_block(header);
        self.frame().header = header;
        self.frame().labels.push(continuing);
        for (phi, initial) in body.phis(marker).zip(initial) {
            self.function.ids[phi.index()] = self.emit_phi(body[phi].ty, &[initial, before, NO_ID, NO_ID]);
            let position = self.code.words.len() - 2;
            self.frame().back_operands.push(position);
        }
        let control = match body.regions[region].hint {
            Hint::Unroll(_) => LoopControl::UNROLL,
            Hint::Loop | Hint::FastOpt => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        self.function.loop_merge = Some([merge, continuing, control.bits()]);
    }

    pub(super) fn begin_continuing(&mut self, marker: Value, region: RegionId) {
        let edges = std::mem::take(&mut self.frame().continues);
        let first_id = self.frame().first_id;
        self.next_arm();
        if edges.is_empty() {
            return self.repeat(region, false);
        }
        self.join(marker, Destination::Continuing(region), &edges, first_id);
    }

    /// Branches back to the header. A loop has this edge even if nothing reaches it.
    pub(super) fn repeat(&mut self, region: RegionId, is_reached: bool) {
        let body = self.body;
        let positions = std::mem::take(&mut self.frame().back_operands);
        for (phi, position) in body.phis(body.regions[region].open).zip(positions) {
            let next = self.id(if is_reached { body.operand(phi, 1) } else { phi });
            self.code.words[position..position + 2].copy_from_slice(&[next, self.block]);
        }
        let header = self.frame().header;
        self.branch(Op::Branch, &[header]);
    }

    pub(super) fn jump(&mut self, jump: Value) {
        let edge = self.edge_of(jump);
        let frame = self.frame();
        if frame.construct == Construct::Guard && frame.region.map(Destination::End) == Some(edge.destination) {
            frame.merge = edge.from;
            frame.exits.push(edge);
            self.block = NO_ID;
        } else {
            let target = self.route(edge);
            self.branch(Op::Branch, &[target]);
        }
    }

    fn marker(&self, destination: Destination) -> Value {
        match destination {
            Destination::End(region) => self.body.regions[region].end,
            Destination::Continuing(region) => self.body.regions[region].middle,
        }
    }

    fn edge_of(&mut self, jump: Value) -> Edge {
        let (body, inst) = (self.body, &self.body[jump]);
        let destination = match inst.op {
            Ir::Continue(region) => Destination::Continuing(region),
            op => Destination::End(op.region().expect("a jump names a region")),
        };
        let values = body.phis(self.marker(destination)).map(|phi| self.id(body.operand(phi, inst.edge()))).collect();
        Edge { from: self.block, destination, values }
    }

    /// Records an edge at the furthest block that a branch may go to on the way to its destination, and gives that.
    fn route(&mut self, edge: Edge) -> Id {
        let (Destination::End(region) | Destination::Continuing(region)) = edge.destination;
        let frames = &mut self.function.frames;
        let reach = frames.iter().rposition(|frame| frame.region == Some(region) || frame.construct == Construct::Loop);
        let mut stop = reach.expect("the region is open");
        let is_switch = |frame: &Frame| frame.construct == Construct::Switch;
        // A loop may be left or continued from any depth, but Mesa gets that wrong from within two switches.
        if frames[stop].construct != Construct::Loop
            || frames[stop..].iter().filter(|frame| is_switch(frame)).count() > 1
        {
            stop += frames[stop..].iter().rposition(is_switch).unwrap_or(0);
        }
        let frame = &mut frames[stop];
        if frame.region == Some(region) && edge.destination == Destination::Continuing(region) {
            frame.continues.push(edge);
            return frame.labels[0];
        }
        frame.exits.push(edge);
        frame.merge
    }

    pub(super) fn end_region(&mut self, marker: Value, region: RegionId) {
        let frame = self.function.frames.pop().expect("a construct is open");
        if frame.construct == Construct::Guard {
            self.block = frame.merge;
        } else {
            self.function.depth -= 1;
            self.function.forget_since(frame.remembered);
            self.begin_block(frame.merge);
            if frame.exits.is_empty() {
                self.terminate(Op::Unreachable, &[]);
            }
        }
        if frame.region.is_none() {
            return self.end_region(marker, region);
        } else if frame.exits.is_empty() {
            return;
        }
        let own = Destination::End(region);
        self.join(marker, own, &frame.exits, frame.first_id);
        self.pass_on(own, &frame.exits, frame.first_id);
    }

    /// Gives the phis after a marker their ids.
    fn join(&mut self, marker: Value, destination: Destination, edges: &[Edge], first_id: Id) {
        let body = self.body;
        for (position, phi) in body.phis(marker).enumerate() {
            self.function.ids[phi.index()] = self.merge_values(body[phi].ty, destination, position, edges, first_id);
        }
    }

    /// Sends on the jumps that only stop at this merge block.
    fn pass_on(&mut self, own: Destination, edges: &[Edge], first_id: Id) {
        let mut destinations = SmallVec::<[Destination; 4]>::new();
        for edge in edges {
            if edge.destination != own && !destinations.contains(&edge.destination) {
                destinations.push(edge.destination);
            }
        }
        let (body, has_own) = (self.body, edges.iter().any(|edge| edge.destination == own));
        let mut onward = Vec::new();
        for (number, &destination) in destinations.iter().enumerate() {
            let phis = body.phis(self.marker(destination)).enumerate();
            let values =
                phis.map(|(at, phi)| self.merge_values(body[phi].ty, destination, at, edges, first_id)).collect();
            let is_taken = (has_own || number + 1 < destinations.len()).then(|| {
                let truth = |edge: &Edge| {
                    [self.splat_constant(Type::BOOL, (edge.destination == destination).into()), edge.from]
                };
                let operands: Words = edges.iter().flat_map(truth).collect();
                self.emit_phi(Type::BOOL, &operands)
            });
            onward.push((destination, values, is_taken));
        }
        for (destination, values, is_taken) in onward {
            let target = self.route(Edge { from: self.block, destination, values });
            let Some(is_taken) = is_taken else { return self.branch(Op::Branch, &[target]) };
            let next = self.out.new_id();
            self.branch(Op::BranchConditional, &[is_taken, target, next]);
            self.begin_block(next);
        }
    }

    /// The value number `position` of the edges that go to `destination`. On other edges it is undefined.
    fn merge_values(
        &mut self,
        ty: Type,
        destination: Destination,
        position: usize,
        edges: &[Edge],
        first_id: Id,
    ) -> Id {
        let value = |edge: &Edge| (edge.destination == destination).then(|| edge.values[position]);
        let Some(first) = edges.iter().find_map(value) else { return self.undefined(ty) };
        if edges.iter().all(|edge| value(edge).map_or(first < first_id, |id| id == first)) {
            return first;
        }
        let operands: Words =
            edges.iter().flat_map(|edge| [value(edge).unwrap_or_else(|| self.undefined(ty)), edge.from]).collect();
        self.emit_phi(ty, &operands)
    }

    fn emit_phi(&mut self, ty: Type, operands: &[Id]) -> Id {
        self.check_can_be_chosen(ty);
        self.emit(Op::Phi, ty, operands)
    }
}

fn selection_control(hint: Hint) -> u32 {
    match hint {
        Hint::Branch => SelectionControl::DONT_FLATTEN.bits(),
        Hint::Flatten => SelectionControl::FLATTEN.bits(),
        _ => 0,
    }
}
