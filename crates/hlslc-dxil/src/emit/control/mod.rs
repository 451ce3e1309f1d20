//! Regions to blocks and phis.
//!
//! A jump is an edge with a label of its own, and a block is made only when an instruction needs one. Until then the
//! edges that would enter it travel on with the walk, so that no empty block is written.

mod switch;

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Body, Inst, Op, RegionId, Value};
use hlslc_lang::Hint;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Emitter, Operands};
use crate::llvm::{self, AddressSpace, Attachment, Block, InstructionKind, Linkage, Predicate, TypeId};
use crate::lower::opcode_of;
use crate::messages::Error;
use crate::opcode::{Memory, Opcode, Stages};

/// More edges than this meet in a block of their own, which keeps long chains of `else if` linear.
const MAX_FORWARDED_EDGES: usize = 8;

#[derive(Clone)]
struct Edge {
    label: Block,
    from: Block,
    /// The branch or switch that has the label, if the edge is one of several out of its block.
    fork: Option<llvm::Value>,
    /// What the edge gives to the phis where it arrives.
    values: Operands,
}

type Edges = SmallVec<[Edge; 2]>;

#[derive(Clone, Default)]
struct RegionState {
    exits: Vec<Edge>,
    continues: Vec<Edge>,
    /// The edges into the arms that are still to come, last arm first.
    arms: Vec<Edges>,
    /// A loop's first block, and the edge into it.
    header: Option<(Block, Edge)>,
    /// Whether one of the exits leaves a loop.
    ends_loop: bool,
    /// Whether a loop is also left for some place further out, as by `return`.
    is_escaped: bool,
}

/// An arm that the walk is in.
struct Frame {
    region: RegionId,
    /// How many wave operations were written before the arm.
    waves_before: u32,
    is_loop_body: bool,
}

pub(super) struct Flow {
    /// The block that takes instructions, if there is one.
    block: Option<Block>,
    /// Otherwise the edges that lead here, and the marker whose phis they still have to supply.
    arriving: Edges,
    arriving_at: Option<Value>,
    /// The edges that go straight into the arms of the next `if`, because they bring it a constant.
    decided: [Edges; 2],
    /// The label of a plain jump that is not written yet, because its target may turn out to come next.
    unwritten_jump: Option<Block>,
    regions: SecondaryMap<RegionId, RegionState>,
    /// What the edges from a branch or a switch in a block give to the phis after a marker.
    given_by_forks: FxHashMap<(Value, Block), Operands>,
    frames: Vec<Frame>,
    /// The markers of the loops that the walk is in.
    loops: Vec<Value>,
    waves: u32,
    last_operation: Option<Opcode>,
}

impl Flow {
    pub fn new(body: &Body) -> Flow {
        Flow {
            block: Some(Block::ENTRY),
            arriving: Edges::new(),
            arriving_at: None,
            decided: Default::default(),
            unwritten_jump: None,
            regions: SecondaryMap::with_capacity(body.regions.len()),
            given_by_forks: FxHashMap::default(),
            frames: Vec::new(),
            loops: Vec::new(),
            waves: 0,
            last_operation: None,
        }
    }

    pub fn is_dead(&self) -> bool {
        self.block.is_none() && self.arriving.is_empty()
    }

    pub fn note_operation(&mut self, opcode: Opcode) {
        self.waves += u32::from(
            matches!(opcode.stages(), Stages::Wave | Stages::Quad) && opcode.class().memory() == Memory::Writes,
        );
        self.last_operation = Some(opcode);
    }
}

impl Emitter<'_, '_> {
    pub(super) fn control(&mut self, marker: Value, inst: &Inst) {
        let operands = self.body.operands_of(inst);
        match inst.op {
            Op::Else(region) | Op::Case { region, .. } => {
                self.flow.arriving = self.flow.regions[region].arms.pop().unwrap_or_default();
                self.restart_frame(false);
            }
            Op::Continuing(region) => {
                let edges = std::mem::take(&mut self.flow.regions[region].continues);
                self.restart_frame(false);
                self.arrive(edges, marker, false);
            }
            Op::End(region) => self.end(region, marker),
            op if self.flow.is_dead() && !op.opens_region() => {}
            Op::If(region) | Op::Switch(region) | Op::Loop(region) | Op::Scope(region) => {
                self.flow.frames.push(Frame {
                    region,
                    waves_before: self.flow.waves,
                    is_loop_body: matches!(inst.op, Op::Loop(_)),
                });
                match inst.op {
                    Op::If(_) => self.begin_if(region, operands[0]),
                    _ if self.flow.is_dead() => {}
                    Op::Switch(_) => self.begin_switch(region, operands[0]),
                    Op::Loop(_) => self.begin_loop(region, marker),
                    _ => {}
                }
            }
            Op::Exit(region) => {
                let open = self.body.regions[region].open;
                let loop_left = self.flow.loops.last().copied().filter(|&innermost| open <= innermost);
                self.flow.regions[region].ends_loop |= loop_left.is_some();
                // vkd3d-proton's translator can fail on a conditional branch that escapes a loop.
                if loop_left.is_some_and(|innermost| innermost != open) {
                    self.open_block();
                }
                let hold = self.loop_to_stay_in(region);
                let edges = self.jump(self.body.regions[region].end, inst.edge(), hold);
                self.flow.regions[region].exits.extend(edges);
            }
            Op::Continue(region) => {
                let edges = self.jump(self.body.regions[region].middle, inst.edge(), None);
                self.flow.regions[region].continues.extend(edges);
            }
            Op::Repeat(region) => self.repeat(region),
            _ => self.leave_function(inst.op, operands),
        }
    }

    fn restart_frame(&mut self, is_loop_body: bool) {
        if let Some(frame) = self.flow.frames.last_mut() {
            (frame.waves_before, frame.is_loop_body) = (self.flow.waves, is_loop_body);
        }
    }

    /// Makes sure that there is a block to write to.
    #[inline]
    pub(super) fn open_block(&mut self) -> Block {
        match self.flow.block {
            Some(block) => block,
            None => self.join_edges(),
        }
    }

    fn join_edges(&mut self) -> Block {
        let mut edges = std::mem::take(&mut self.flow.arriving);
        if edges.iter().filter(|edge| edge.fork.is_some()).nth(1).is_some() {
            self.straighten_forks(&mut edges);
        }
        let block = match &edges[..] {
            [only] if self.flow.unwritten_jump == Some(only.label) => {
                self.flow.unwritten_jump = None;
                only.from
            }
            _ => self.place_block(&edges),
        };
        self.flow.block = Some(block);
        if let Some(marker) = self.flow.arriving_at.take() {
            for (index, phi) in self.body.phis(marker).enumerate() {
                let first = edges[0].values[index];
                let merged = if edges.iter().all(|edge| edge.values[index] == first) {
                    first
                } else {
                    let pairs: Operands =
                        edges.iter().flat_map(|edge| [edge.values[index], edge.from.operand()]).collect();
                    self.code.push(InstructionKind::Phi, self.type_of(first), &pairs)
                };
                self.values[phi.index()] = Some(merged);
            }
        }
        block
    }

    /// Makes a plain jump of each branch or switch that has all its edges among `edges`.
    fn straighten_forks(&mut self, edges: &mut Edges) {
        let mut counts = FxHashMap::<llvm::Value, usize>::default();
        edges.iter().filter_map(|edge| edge.fork).for_each(|fork| *counts.entry(fork).or_default() += 1);
        // A branch has two labels and a condition, a switch a value for each label.
        counts.retain(|&fork, count| {
            *count == self.code.operands(&self.code.instructions[fork.index()]).len().div_ceil(2)
        });
        edges.retain(|edge| {
            let Some((fork, count)) = edge.fork.and_then(|fork| Some((fork, counts.get_mut(&fork)?))) else {
                return true;
            };
            *count -= 1;
            if *count == 0 {
                self.code.instructions[fork.index()].kind = InstructionKind::Branch;
                self.code.set_operands(fork, &[edge.label.operand()]);
            }
            *count == 0
        });
    }

    fn place_block(&mut self, edges: &[Edge]) -> Block {
        self.write_jump();
        let block = self.code.new_block();
        self.code.place(block);
        edges.iter().for_each(|edge| self.code.alias(edge.label, block));
        block
    }

    fn write_jump(&mut self) -> Option<llvm::Value> {
        let label = self.flow.unwritten_jump.take()?;
        Some(self.code.push(InstructionKind::Branch, TypeId::VOID, &[label.operand()]))
    }

    /// Ends the open block with a branch or a switch, and gives an edge for each of its labels.
    fn fork(&mut self, kind: InstructionKind, operands: &[llvm::Value], labels: &[Block], hint: Hint) -> Vec<Edge> {
        let from = self.open_block();
        let fork = self.code.push(kind, TypeId::VOID, operands);
        self.flow.block = None;
        let code = match hint {
            Hint::Branch => Some(1),
            Hint::Flatten => Some(2),
            Hint::ForceCase => Some(5),
            _ => None,
        };
        if let Some(code) = code.filter(|code| kind == InstructionKind::Switch || *code < 5) {
            let operands = [self.llvm().md_string("dx.controlflow.hints"), self.llvm().md_i32(code)];
            let node = self.llvm().md_distinct(&operands);
            self.code.attach(fork, Attachment::ControlFlowHints, node);
        }
        labels.iter().map(|&label| Edge { label, from, fork: Some(fork), values: Operands::new() }).collect()
    }

    fn branch(&mut self, condition: llvm::Value, hint: Hint) -> [Edge; 2] {
        let labels = [self.code.new_block(), self.code.new_block()];
        let edges =
            self.fork(InstructionKind::Branch, &[labels[0].operand(), labels[1].operand(), condition], &labels, hint);
        edges.try_into().unwrap_or_else(|_| unreachable!("a branch has two edges"))
    }

    fn begin_if(&mut self, region: RegionId, condition: Value) {
        let mut arms = std::mem::take(&mut self.flow.decided);
        if arms.iter().all(Edges::is_empty) && !self.flow.is_dead() && self.only_discards(region) {
            // The first arm gets no edge, and so no code.
            let condition = self.value(condition);
            self.call_operation(Opcode::Discard, TypeId::VOID, &[condition]);
            arms[1] = self.edges_to(self.body.regions[region].end, 1);
        } else if !self.flow.is_dead() {
            let condition = self.value(condition);
            let edges = self.branch(condition, self.body.regions[region].hint);
            arms.iter_mut().zip(edges).for_each(|(arm, edge)| arm.push(edge));
        }
        let [then, otherwise] = arms;
        self.flow.arriving = then;
        self.flow.regions[region].arms.push(otherwise);
    }

    fn only_discards(&self, region: RegionId) -> bool {
        let hlslc_ir::Region { hint, open, middle, end, .. } = self.body.regions[region];
        let first = self.body.next(open);
        hint != Hint::Branch
            && self.helper_state.is_none()
            && opcode_of(self.body[first].op) == Some(Opcode::Discard)
            && [first, middle].iter().all(|&last| self.body[self.body.next(last)].op == Op::Exit(region))
            && self.body.phis(end).next().is_none()
    }

    /// Leaves by exactly one edge, which gives the `position`th operand of the phis after `target`.
    fn single_jump(&mut self, target: Value, position: usize) -> Edge {
        if self.flow.arriving.len() > 1 {
            self.open_block();
        }
        self.edges_to(target, position).swap_remove(0)
    }

    fn begin_loop(&mut self, region: RegionId, marker: Value) {
        // vkd3d-proton's translator can lose the first values of a loop that another loop's last branch enters.
        if !self.flow.loops.is_empty() {
            self.open_block();
        }
        self.flow.loops.push(marker);
        self.flow.regions[region].is_escaped = self.jumps_out(marker, self.body.regions[region].end, marker);
        let entry = self.single_jump(marker, 0);
        let header = self.place_block(std::slice::from_ref(&entry));
        self.flow.block = Some(header);
        for (phi, first) in self.body.phis(marker).zip(&entry.values) {
            let operands = [*first, entry.from.operand()];
            self.values[phi.index()] = Some(self.code.push(InstructionKind::Phi, self.type_of(*first), &operands));
        }
        self.flow.regions[region].header = Some((header, entry));
    }

    fn repeat(&mut self, region: RegionId) {
        let Some((header, entry)) = self.flow.regions[region].header.take() else { return };
        let marker = self.body.regions[region].open;
        let back = self.single_jump(marker, 1);
        self.code.alias(back.label, header);
        let is_last_written = self.flow.unwritten_jump == Some(back.label);
        let latch = if is_last_written { self.write_jump() } else { back.fork };
        for (index, phi) in self.body.phis(marker).enumerate() {
            let operands = [entry.values[index], entry.from.operand(), back.values[index], back.from.operand()];
            let phi = self.value(phi);
            self.code.set_operands(phi, &operands);
        }
        if let (Some(latch), Hint::Loop) = (latch, self.body.regions[region].hint) {
            let name = self.llvm().md_string("llvm.loop.unroll.disable");
            let property = self.llvm().md_node(&[name]);
            let node = self.llvm().md_distinct(&[property]);
            self.code.attach(latch, Attachment::Loop, node);
        }
    }

    /// Ends the current path, and gives its edges with their values for the phis after `target`.
    fn edges_to(&mut self, target: Value, position: usize) -> Edges {
        let edges = self.forwarded_edges(target, position);
        if let Some(from) = self.flow.block.take() {
            let label = self.code.new_block();
            self.flow.unwritten_jump = Some(label);
            let values = self.body.phis(target).map(|phi| self.phi_operand(self.body.operand(phi, position))).collect();
            return Edges::from_iter([Edge { label, from, fork: None, values }]);
        }
        self.flow.arriving.clear();
        self.flow.arriving_at = None;
        edges
    }

    fn phi_operand(&mut self, operand: Value) -> llvm::Value {
        if self.module.constants.is_undefined(operand) {
            let ty = self.symbols.value_type(self.module.constants.ty(operand));
            return self.llvm().undefined(ty);
        }
        self.value(operand)
    }

    /// The arriving edges as they would be if they went straight on to `target`.
    fn forwarded_edges(&mut self, target: Value, position: usize) -> Edges {
        let body = self.body;
        let passed: SmallVec<[Value; 8]> =
            self.flow.arriving_at.into_iter().flat_map(|marker| body.phis(marker)).collect();
        let mut edges = self.flow.arriving.clone();
        for edge in &mut edges {
            let value = |phi| {
                let operand = body.operand(phi, position);
                passed.binary_search(&operand).map_or_else(|_| self.phi_operand(operand), |index| edge.values[index])
            };
            edge.values = body.phis(target).map(value).collect();
        }
        edges
    }

    fn jump(&mut self, target: Value, position: usize, hold: Option<RegionId>) -> Edges {
        if let Some(held_in) = hold {
            self.hold_in_loop(held_in);
        }
        // Two edges from one block can only give a phi the same value.
        if self.flow.block.is_none() && self.body.phis(target).next().is_some() {
            let edges = self.forwarded_edges(target, position);
            let mut given = FxHashMap::default();
            let conflicts = |edge: &Edge| {
                let earlier = self.flow.given_by_forks.get(&(target, edge.from));
                *given.entry(edge.from).or_insert_with(|| earlier.unwrap_or(&edge.values).clone()) != edge.values
            };
            if edges.iter().filter(|edge| edge.fork.is_some()).any(conflicts) {
                self.open_block();
            } else {
                self.flow.given_by_forks.extend(given.into_iter().map(|(from, values)| ((target, from), values)));
            }
        }
        self.edges_to(target, position)
    }

    /// The loop that an exit leaves, if the arm that exits has wave operations.
    fn loop_to_stay_in(&self, target: RegionId) -> Option<RegionId> {
        let frames = &self.flow.frames;
        let is_arm = |frame: &&Frame| !matches!(self.body.op(self.body.regions[frame.region].open), Op::Scope(_));
        frames.iter().rev().find(is_arm).filter(|arm| arm.waves_before < self.flow.waves)?;
        let innermost = frames.iter().rev().find(|frame| frame.is_loop_body || frame.region == target)?;
        (innermost.is_loop_body && self.body.regions[innermost.region].continues > 0).then_some(innermost.region)
    }

    /// A block that can only leave its loop looks as if it were outside, where other lanes are active. A branch that
    /// seems able to continue the loop keeps it inside.
    fn hold_in_loop(&mut self, region: RegionId) {
        let array = *self.shared.break_condition.get_or_insert_with(|| {
            let module = &mut self.symbols.llvm;
            let zeros = module.data(TypeId::I32, [0].into_iter());
            module.add_global(llvm::Global {
                name: "dx.break.cond".into(),
                content: module.type_of(zeros),
                space: AddressSpace::Default,
                linkage: Linkage::Internal,
                is_constant: true,
                initializer: Some(zeros),
                alignment: 0,
            })
        });
        let zero = self.llvm().i32(0);
        let pointer = self.element_pointer(&[array, zero, zero], TypeId::I32);
        let word = self.load_through(pointer, hlslc_lang::Type::U32);
        let always = self.compare(Predicate::Eq, word, zero);
        let [taken, mut never] = self.branch(always, Hint::None);
        for phi in self.body.phis(self.body.regions[region].middle) {
            let ty = self.symbols.value_type(self.body[phi].ty);
            never.values.push(self.llvm().undefined(ty));
        }
        self.flow.regions[region].continues.push(never);
        self.flow.arriving.push(taken);
    }

    fn end(&mut self, region: RegionId, marker: Value) {
        self.flow.frames.pop();
        let open = self.body.regions[region].open;
        self.flow.loops.pop_if(|innermost| *innermost == open);
        let is_loop = matches!(self.body.op(open), Op::Loop(_));
        if is_loop && self.body.regions[region].exits == 0 && !self.jumps_out(open, marker, open) {
            self.module.report(self.diagnostics, self.body[open].origin, Error::EndlessLoop.to_string());
        }
        let edges = std::mem::take(&mut self.flow.regions[region].exits);
        // The lanes that a loop or a switch has parted meet again in a block of their own.
        let is_switch = matches!(self.body.op(open), Op::Switch(_)) && edges.len() > 1;
        self.arrive(edges, marker, self.flow.regions[region].ends_loop || is_switch);
    }

    /// Whether the code between two markers has a jump for a region that opens before `limit`.
    fn jumps_out(&self, from: Value, to: Value, limit: Value) -> bool {
        self.body.between(from, to).any(|(_, inst)| match inst.op {
            Op::Exit(target) | Op::Continue(target) => self.body.regions[target].open < limit,
            op => op == Op::Unreachable,
        })
    }

    fn arrive(&mut self, mut edges: Vec<Edge>, marker: Value, needs_block: bool) {
        let last = self.body.phis(marker).last();
        if !needs_block && edges.len() <= MAX_FORWARDED_EDGES && self.only_chooses_arm(marker) {
            edges.retain(|edge| {
                let truth = self.symbols.llvm.as_scalar(edge.values[0]);
                truth.inspect(|&truth| self.flow.decided[usize::from(truth == 0)].push(edge.clone())).is_none()
            });
        }
        self.flow.arriving = Edges::from_vec(edges);
        self.flow.arriving_at = last.filter(|_| !self.flow.is_dead()).map(|_| marker);
        let jumps_on = matches!(self.body.op(self.body.next(last.unwrap_or(marker))), Op::Exit(_) | Op::Continue(_));
        match &self.flow.arriving[..] {
            [] => {}
            _ if needs_block => _ = self.open_block(),
            [only] => {
                self.body
                    .phis(marker)
                    .zip(&only.values)
                    .for_each(|(phi, value)| self.values[phi.index()] = Some(*value));
                self.flow.arriving_at = None;
            }
            edges if jumps_on && edges.len() <= MAX_FORWARDED_EDGES => {}
            _ => _ = self.open_block(),
        }
    }

    /// Whether all that a marker merges is the condition of the `if` after it, as with `&&` and `||`.
    fn only_chooses_arm(&self, marker: Value) -> bool {
        let Some(phi) = self.body.phis(marker).next() else { return false };
        let branch = self.body.next(phi);
        matches!(self.body[branch].op, Op::If(region) if self.body.regions[region].hint == Hint::None && !self.tests_escaped_loop(region))
            && self.body.operand(branch, 0) == phi
            && self.uses[phi.index()] == 0
    }

    /// Whether an arm of an `if` just ends a loop that is escaped too. vkd3d-proton's translator often fails if more
    /// than one branch leads there.
    fn tests_escaped_loop(&self, choice: RegionId) -> bool {
        let hlslc_ir::Region { open, middle, .. } = self.body.regions[choice];
        let is_exit = |op| matches!(op, Op::Exit(region) if self.flow.regions[region].is_escaped);
        [open, middle].into_iter().any(|arm| is_exit(self.body.op(self.body.next(arm))))
    }

    /// DXIL allows `unreachable` only after an operation that never returns.
    fn leave_function(&mut self, op: Op, operands: &[Value]) {
        let result = self.symbols.value_type(self.program.function(self.routine).result);
        let has_exited = self.flow.block.is_some()
            && self.flow.last_operation.is_some_and(|last| last.class().memory() == Memory::Exits)
            && self.code.instructions.last().is_some_and(|last| last.kind == InstructionKind::Call);
        let value = match operands.first() {
            Some(value) => Some(self.passed_value(*value)),
            None => (result != TypeId::VOID).then(|| self.llvm().zero(result)),
        };
        match op {
            Op::Unreachable if has_exited => self.push(InstructionKind::Unreachable, TypeId::VOID, &[]),
            _ => self.push(InstructionKind::Return, TypeId::VOID, value.as_slice()),
        };
        self.flow.block = None;
    }
}
