//! Counts the iterations of a loop by following its counters, and finds the loops that must be unrolled.

use hlslc_ir::{Body, Module, Op, RegionId, Value};
use hlslc_lang::{Constant, Hint, Operation, TextureOperand, constant};
use smallvec::SmallVec;

use crate::Options;

/// The count in the `[unroll(n)]` that a loop is given because something in it must be constant.
pub const NEEDED: u32 = 0;
/// How many instructions deep an exit's condition or a counter's step is followed.
const MAX_DEPTH: u32 = 8;

/// An `if` directly in a loop's body, one of whose arms only leaves the loop.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub branch: Value,
    pub leaves_if: bool,
    /// Whether more of the body follows it.
    pub is_first: bool,
}

/// The tests that every iteration reaches, unless it leaves before.
pub fn exit_tests(body: &Body, region: RegionId) -> impl Iterator<Item = ExitTest> {
    let markers = body.regions[region];
    let first_continue = (markers.continues > 1)
        .then(|| body.between(markers.open, markers.middle).find(|(_, inst)| inst.op == Op::Continue(region)))
        .flatten()
        .map_or(markers.middle, |(value, _)| value);
    let following = |value: &Value| {
        let op = body[*value].op;
        Some(body.next(op.region().filter(|_| op.opens_region()).map_or(*value, |inner| body.regions[inner].end)))
    };
    let top_level = std::iter::successors(Some(body.next(markers.open)), following)
        .take_while(move |&value| value < first_continue);
    top_level.filter_map(move |branch| {
        let Op::If(inner) = body[branch].op else { return None };
        let arms = body.regions[inner];
        let leaves = |marker| body[body.next(marker)].op == Op::Exit(region);
        let leaves_if = leaves(arms.open);
        let is_first = body[body.next(arms.end)].op != Op::Continue(region);
        (leaves_if || (leaves(arms.middle) && arms.end < first_continue)).then_some(ExitTest {
            branch,
            leaves_if,
            is_first,
        })
    })
}

pub struct Counter<'a, F> {
    module: &'a Module,
    body: &'a Body,
    region: RegionId,
    /// What a value from before the loop has become.
    outer: F,
    /// The phis at the top of the loop that are constant in this iteration.
    known: SmallVec<[(Value, Constant); 4]>,
}

impl<'a, F: Fn(Value) -> Value> Counter<'a, F> {
    pub fn new(module: &'a Module, body: &'a Body, region: RegionId, outer: F) -> Self {
        let first = |phi| Some((phi, module.constants.as_scalar(outer(body.operand(phi, 0)))?));
        let known = body.phis(body.regions[region].open).filter_map(first).collect();
        Counter { module, body, region, outer, known }
    }

    /// The most times that the loop's body can run, if that is known and at most `limit`.
    pub fn count(mut self, limit: u32) -> Option<u32> {
        let tests: SmallVec<[ExitTest; 2]> = exit_tests(self.body, self.region).collect();
        for count in 0..=limit {
            let leaves = |test: &&ExitTest| {
                self.evaluate(self.body.operand(test.branch, 0), MAX_DEPTH) == Some(Constant::bool(test.leaves_if))
            };
            if let Some(test) = tests.iter().find(leaves) {
                return Some(count + u32::from(!test.is_first)).filter(|&count| count <= limit);
            }
            let next =
                |&(phi, _): &(Value, Constant)| Some((phi, self.evaluate(self.body.operand(phi, 1), MAX_DEPTH)?));
            let known: SmallVec<_> = self.known.iter().filter_map(next).collect();
            if tests.is_empty() || known == self.known {
                break;
            }
            self.known = known;
        }
        None
    }

    fn evaluate(&self, value: Value, depth: u32) -> Option<Constant> {
        if !value.is_instruction() || value < self.body.regions[self.region].open {
            return self.module.constants.as_scalar((self.outer)(value));
        }
        if let Some(&(_, constant)) = self.known.iter().find(|(phi, _)| *phi == value) {
            return Some(constant);
        }
        let (inst, operands, depth) = (&self.body[value], self.body.operands(value), depth.checked_sub(1)?);
        match (inst.op, operands) {
            (Op::Phi | Op::Precise, &[only]) => self.evaluate(only, depth),
            (Op::Do(operation), _) if operation.is_elementwise() && inst.ty.is_scalar() => {
                let known: SmallVec<[Constant; 3]> =
                    operands.iter().filter_map(|&operand| self.evaluate(operand, depth)).collect();
                match operation {
                    _ if known.len() == operands.len() => constant::fold(operation, inst.ty.element(), &known),
                    Operation::And => known.into_iter().find(|known| known.is_zero()),
                    Operation::Or => known.into_iter().find(|&known| known == Constant::bool(true)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// Marks the loops on whose counters a texture offset or the choice of a resource depends. Says whether any loop of the
/// body asks to be unrolled.
pub fn demand_unrolling(module: &Module, body: &mut Body, options: &Options) -> bool {
    let loops: Vec<RegionId> =
        body.iter().filter_map(|(_, inst)| if let Op::Loop(region) = inst.op { Some(region) } else { None }).collect();
    if loops.is_empty() {
        return false;
    }
    let mut pending: Vec<Value> =
        body.iter().filter_map(|(value, _)| must_be_constant(module, body, value, options)).collect();
    let mut is_seen = vec![false; if pending.is_empty() { 0 } else { body.len() }];
    while let Some(value) = pending.pop() {
        if value.is_instruction() && !std::mem::replace(&mut is_seen[value.index()], true) {
            pending.extend(body.operands(value));
        }
    }
    for &region in loops.iter().filter(|_| !is_seen.is_empty()) {
        let markers = body.regions[region];
        let is_counted = || Counter::new(module, body, region, |value| value).count(1024).is_some();
        if !matches!(markers.hint, Hint::Unroll(_))
            && body.phis(markers.open).any(|phi| is_seen[phi.index()])
            && is_counted()
        {
            body.regions[region].hint = Hint::Unroll(Some(NEEDED));
        }
    }
    loops.iter().any(|&region| matches!(body.regions[region].hint, Hint::Unroll(_)))
}

/// The operand of an instruction that the target cannot take at run time, if it has one.
fn must_be_constant(module: &Module, body: &Body, value: Value, options: &Options) -> Option<Value> {
    let operand = match body[value].op {
        Op::Do(Operation::Gather(_) | Operation::GatherCmp(_)) => return None,
        Op::Do(operation) if operation.reads_texture() && (options.model.0 < 7 || options.is_vulkan) => {
            body.operand(value, TextureOperand::Offset as usize)
        }
        Op::Extract if module.types.contains_resource(body[value].ty) => body.operand(value, 1),
        Op::Do(Operation::Select) if module.types.contains_resource(body[value].ty) => Some(body.operand(value, 0))
            .filter(|_| body.op(body.operand(value, 1)) != body.op(body.operand(value, 2)))?,
        _ => return None,
    };
    operand.is_instruction().then_some(operand)
}
