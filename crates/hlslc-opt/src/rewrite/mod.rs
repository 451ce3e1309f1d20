//! The rewriter: copies a body through the builder, and on the way inlines calls, promotes variables and unrolls loops.

mod hoist;
mod loops;
mod phis;
mod variables;

use std::cell::OnceCell;
use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};
use hlslc_ir::{
    Body, Builder, CallSite, FunctionId, Inst, Module, Op, Origin, RegionId, Slot, Value, Values, Workspace,
};
use hlslc_lang::{Hint, Operation, Type};

pub use phis::can_simplify;

use crate::dead_code::Liveness;
use crate::promotion::Plan;
use crate::{Optimizer, Options, messages};

/// The most instructions that one rewrite may copy.
const MAX_STEPS: usize = 1 << 22;

/// What a rewrite does beside copying.
pub trait Pass {
    /// Builds the copy of `source`, which is not a marker, a terminator or a phi.
    fn instruction(&mut self, b: &mut Builder<'_>, source: Value, op: Op, ty: Type, operands: &[Value]) -> Value;

    /// For a phi of resources that is to merge their indices, the instruction that makes the handle from the index.
    fn merged_handle(&self, _phi: Value) -> Option<(Op, bool)> {
        None
    }
}

/// The pass that only copies.
pub struct Keep;

impl Pass for Keep {
    fn instruction(&mut self, b: &mut Builder<'_>, _: Value, op: Op, ty: Type, operands: &[Value]) -> Value {
        b.emit(op, ty, operands)
    }
}

/// How far numeric phis are taken apart. Those of arrays and structs always are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    Whole,
    Rows,
    Split,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loops {
    Keep,
    /// Tests move from the tops of loops to their ends.
    Rotate,
    /// Unrolls those that ask for it, or are small, if their iterations can be counted.
    Counted,
    /// Also tries all others that ask for it, and gives up on them for good.
    Insist,
}

impl Loops {
    fn simplifies(self) -> bool {
        matches!(self, Loops::Counted | Loops::Insist)
    }
}

#[derive(Clone, Copy)]
pub struct Rewriting<'a> {
    /// The bodies to inline.
    pub callees: Option<&'a Callees>,
    pub lanes: Lanes,
    pub loops: Loops,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Whether another rewrite would simplify the result further.
    pub has_more: bool,
}

/// The bodies that lowering made.
pub struct Callees {
    bodies: PrimaryMap<FunctionId, Body>,
    plans: Vec<OnceCell<Plan>>,
}

impl Callees {
    pub fn new(bodies: PrimaryMap<FunctionId, Body>) -> Callees {
        Callees { plans: bodies.values().map(|_| OnceCell::new()).collect(), bodies }
    }

    pub fn body(&self, function: FunctionId) -> &Body {
        &self.bodies[function]
    }

    pub fn plan(&self, function: FunctionId, module: &Module) -> &Plan {
        self.plans[function.index()].get_or_init(|| Plan::new(module, &self.bodies[function], false))
    }
}

/// Memory that one rewrite leaves to the next.
#[derive(Default)]
pub struct Scratch {
    workspace: Workspace,
    spare: Body,
    stacks: Stacks,
    pub liveness: Liveness,
}

impl Scratch {
    pub fn recycle(&mut self, body: Body) {
        self.spare = body;
    }
}

/// Each body that is being copied has a stretch of each of these.
#[derive(Default)]
struct Stacks {
    values: Vec<Value>,
    regions: Vec<RegionCopy>,
    cells: Vec<variables::Cell>,
}

/// A body that is being copied.
#[derive(Clone, Copy)]
struct Source<'s> {
    body: &'s Body,
    plan: &'s Plan,
    /// There for a callee.
    arguments: Option<&'s [Value]>,
    call: CallSite,
    values: usize,
    regions: usize,
    cells: usize,
}

/// What the jumps of a source region have become.
#[derive(Clone, Copy)]
struct RegionCopy {
    exit: Jump,
    continuation: Jump,
    /// The first slot for the phis at the top of a loop.
    header: Slot,
}

#[derive(Clone, Copy)]
struct Jump {
    /// The first slot for the phis at the target.
    phis: Slot,
    kind: JumpKind,
}

#[derive(Clone, Copy)]
enum JumpKind {
    /// The end of an arm of an `if`.
    FallOut,
    Exit(RegionId),
    Continue(RegionId),
}

struct Rewriter<'a, 'b> {
    b: Builder<'a>,
    pass: &'a mut dyn Pass,
    options: &'a Options,
    rewriting: Rewriting<'b>,
    stacks: &'a mut Stacks,
    progress: Progress,
    steps: usize,
    /// The test that ends a loop which has run as often as `[unroll(n)]` allows, and the value that does so.
    forced_test: Option<(usize, bool)>,
}

pub fn rewrite(
    optimizer: &mut Optimizer<'_>,
    body: &Body,
    plan: &Plan,
    pass: &mut dyn Pass,
    rewriting: Rewriting<'_>,
) -> (Body, Progress) {
    let Optimizer { module, options, diagnostics, scratch } = optimizer;
    let mut b = Builder::new(module, diagnostics, &mut scratch.workspace, std::mem::take(&mut scratch.spare));
    b.body.reserve(body.len());
    // DXC does this for DXIL only, and it decides which resources die.
    b.fills_undefined = !options.is_vulkan;
    b.keeps_unset_resources = !options.is_vulkan && rewriting.loops.simplifies();
    let (stacks, progress) = (&mut scratch.stacks, Progress::default());
    let mut rewriter = Rewriter { b, pass, options, rewriting, stacks, progress, steps: 0, forced_test: None };
    let result = rewriter.body(body, plan, None, CallSite::NONE);
    let Rewriter { b, mut progress, .. } = rewriter;
    let copy = b.finish(result);
    progress.has_more |= rewriting.loops.simplifies() && can_simplify(module, &copy);
    (copy, progress)
}

impl Rewriter<'_, '_> {
    fn body(&mut self, body: &Body, plan: &Plan, arguments: Option<&[Value]>, call: CallSite) -> Value {
        let Stacks { values, regions, cells } = &mut *self.stacks;
        let source =
            Source { body, plan, arguments, call, values: values.len(), regions: regions.len(), cells: cells.len() };
        let unset = Jump { phis: self.b.next_slot(), kind: JumpKind::FallOut };
        values.resize(source.values + body.len(), Value::NONE);
        regions.resize(
            source.regions + body.regions.len(),
            RegionCopy { exit: unset, continuation: unset, header: unset.phis },
        );
        cells.resize(source.cells + plan.parts.len(), variables::Cell::None);
        self.declare_statics(&source);
        let result = self.arm(&source, 0);
        self.stacks.values.truncate(source.values);
        self.stacks.regions.truncate(source.regions);
        self.stacks.cells.truncate(source.cells);
        result
    }

    #[inline]
    fn copy_of(&self, source: &Source<'_>, value: Value) -> Value {
        if value.is_instruction() { self.stacks.values[source.values + value.index()] } else { value }
    }

    #[inline]
    fn define(&mut self, source: &Source<'_>, value: Value, copy: Value) {
        self.stacks.values[source.values + value.index()] = copy;
    }

    fn region(&mut self, source: &Source<'_>, region: RegionId) -> &mut RegionCopy {
        &mut self.stacks.regions[source.regions + region.index()]
    }

    fn adopt_origin(&mut self, source: &Source<'_>, inst: &Inst) {
        self.b.origin =
            if source.arguments.is_some() { Origin { call: source.call, ..inst.origin } } else { inst.origin };
        (self.b.precise, self.b.is_shared) = (inst.precise, inst.is_shared);
    }

    /// Copies instructions from `start` to the terminator of their arm. Gives what that returns, if anything.
    fn arm(&mut self, source: &Source<'_>, start: usize) -> Value {
        self.stretch(source, start..usize::MAX)
    }

    fn stretch(&mut self, source: &Source<'_>, positions: Range<usize>) -> Value {
        let body = source.body;
        let mut at = positions.start;
        while self.b.is_reachable() && at < positions.end {
            let value = Value::at(at);
            let inst = &body[value];
            at += 1;
            if matches!(inst.op, Op::Nop | Op::Phi) {
                continue;
            }
            self.adopt_origin(source, inst);
            if self.is_over_the_limit() {
                break;
            }
            match inst.op {
                Op::If(region) | Op::Switch(region) | Op::Loop(region) | Op::Scope(region) => {
                    self.nested(source, inst.op, region);
                    at = body.regions[region].end.index() + 1;
                }
                Op::Exit(region) => {
                    let jump = self.region(source, region).exit;
                    self.jump(source, jump, body.regions[region].end, inst.edge());
                    break;
                }
                Op::Continue(region) => {
                    let jump = self.region(source, region).continuation;
                    self.jump(source, jump, body.regions[region].middle, inst.edge());
                    break;
                }
                Op::Repeat(region) => {
                    let header = self.region(source, region).header;
                    self.write_phis(source, body.regions[region].open, header, 1);
                    break;
                }
                Op::Return => {
                    return body.operands(value).first().map_or(Value::NONE, |&result| self.copy_of(source, result));
                }
                Op::Unreachable => self.b.unreachable(),
                _ => {
                    let copy = self.instruction(source, value, inst);
                    self.define(source, value, copy);
                }
            }
        }
        Value::NONE
    }

    fn is_over_the_limit(&mut self) -> bool {
        self.steps += 1;
        if self.steps == MAX_STEPS {
            self.b.origin.call = CallSite::NONE;
            self.b.error(messages::too_large(MAX_STEPS));
        }
        if self.steps >= MAX_STEPS {
            self.b.unreachable();
        }
        self.steps >= MAX_STEPS
    }

    #[inline]
    fn instruction(&mut self, source: &Source<'_>, value: Value, inst: &Inst) -> Value {
        if let Some(copy) = self.promoted(source, value, inst) {
            return copy;
        }
        let (few, many);
        let operands: &[Value] = match *source.body.operands_of(inst) {
            [first, second] => {
                few = [self.copy_of(source, first), self.copy_of(source, second)];
                &few
            }
            ref all => {
                many = all.iter().map(|&operand| self.copy_of(source, operand)).collect::<Values>();
                &many
            }
        };
        match (inst.op, source.arguments, self.rewriting.callees) {
            (Op::Parameter(index) | Op::Reference(index), Some(arguments), _) => arguments[index as usize],
            (Op::Call(callee), _, Some(callees))
                if !callees.body(callee).is_empty()
                    && (!self.b.module.functions[callee].no_inline || self.is_entry_source(source, callee)) =>
            {
                let call = self.b.module.add_call_site(self.b.origin);
                let plan = callees.plan(callee, self.b.module);
                self.body(callees.body(callee), plan, Some(operands), call)
            }
            (op, ..) => self.pass.instruction(&mut self.b, value, op, inst.ty, operands),
        }
    }

    /// An entry point is one with its root, whatever its attributes say.
    fn is_entry_source(&self, source: &Source<'_>, callee: FunctionId) -> bool {
        source.arguments.is_none()
            && self.b.module.entries.iter().flat_map(|entry| entry.functions()).any(|stage| stage.source == callee)
    }

    fn jump(&mut self, source: &Source<'_>, jump: Jump, marker: Value, edge: usize) {
        self.write_phis(source, marker, jump.phis, edge);
        match jump.kind {
            JumpKind::FallOut => {}
            JumpKind::Exit(region) => self.b.exit(region),
            JumpKind::Continue(region) => self.b.continue_loop(region),
        }
    }

    fn nested(&mut self, source: &Source<'_>, op: Op, region: RegionId) {
        let markers = source.body.regions[region];
        let phis = self.phi_slots(source, markers.end);
        self.region(source, region).exit = Jump { phis, kind: JumpKind::FallOut };
        match op {
            Op::If(_) => self.branch(source, region),
            Op::Switch(_) => self.switch(source, region),
            Op::Loop(_) => self.repetition(source, region),
            _ => self.scope(source, region, markers.open),
        }
        if self.b.is_reachable() {
            self.adopt_origin(source, &source.body[markers.open]);
            self.read_phis(source, markers.end, phis);
        }
    }

    /// Copies the arm after `marker` as a scope that takes the exits of `region`.
    fn scope(&mut self, source: &Source<'_>, region: RegionId, marker: Value) {
        self.region(source, region).exit.kind = JumpKind::Exit(self.b.begin_scope());
        self.arm(source, marker.index() + 1);
        self.b.end();
    }

    fn branch(&mut self, source: &Source<'_>, region: RegionId) {
        let markers = source.body.regions[region];
        let mut condition = self.copy_of(source, source.body.operand(markers.open, 0));
        if let Some((_, truth)) = self.forced_test.take_if(|(test, _)| *test == source.values + markers.open.index()) {
            condition = self.b.bool(truth);
        }
        self.choose(source, region, condition, [markers.open.index() + 1, markers.middle.index() + 1]);
    }

    fn choose(&mut self, source: &Source<'_>, region: RegionId, mut condition: Value, mut arms: [usize; 2]) {
        let markers = source.body.regions[region];
        if self.b.body.op(condition) == Op::Do(Operation::Not) {
            condition = self.b.body.operand(condition, 0);
            arms.reverse();
        }
        if let Some(truth) = self.b.known_truth(condition) {
            self.arm(source, arms[usize::from(!truth)]);
            return;
        }
        if self.rewriting.lanes != Lanes::Whole && self.options.optimize {
            self.hoist(source, arms);
        }
        self.b.begin_if(condition, markers.hint);
        self.arm(source, arms[0]);
        self.b.begin_else();
        self.arm(source, arms[1]);
        self.adopt_origin(source, &source.body[markers.open]);
        self.b.end();
    }

    fn switch_as_branch(&mut self, source: &Source<'_>, region: RegionId, compared: [Value; 2], cases: [Value; 2]) {
        self.region(source, region).exit.kind = JumpKind::Exit(self.b.begin_scope());
        let is_chosen = self.b.binary(Operation::Equal, compared[0], compared[1]);
        self.choose(source, region, is_chosen, cases.map(|case| case.index() + 1));
        self.b.end();
    }

    fn switch(&mut self, source: &Source<'_>, region: RegionId) {
        let (body, markers) = (source.body, source.body.regions[region]);
        let selector = self.b.known(self.copy_of(source, body.operand(markers.open, 0)));
        let is_default = |case: &Value| matches!(body[*case].op, Op::Case { is_default: true, .. });
        if selector.is_constant() || body.cases(region).nth(1).is_none() {
            let chosen = body.cases(region).find(|&case| body.operands(case).contains(&selector));
            if let Some(case) = chosen.or_else(|| body.cases(region).find(is_default)) {
                return self.scope(source, region, case);
            }
        }
        // As in DXC. A branch, unlike a switch, can become a select.
        let is_plain = !self.options.is_vulkan && markers.hint == Hint::None;
        if let (true, [one, other]) = (is_plain, &body.cases(region).take(3).collect::<Values>()[..]) {
            let (chosen, default) = if is_default(one) { (*other, *one) } else { (*one, *other) };
            if let [constant] = *body.operands(chosen) {
                return self.switch_as_branch(source, region, [selector, constant], [chosen, default]);
            }
        }
        self.region(source, region).exit.kind = JumpKind::Exit(self.b.begin_switch(selector, markers.hint));
        for case in body.cases(region) {
            self.b.begin_case(body.operands(case), is_default(&case));
            self.arm(source, case.index() + 1);
        }
        self.b.end();
    }
}
