//! The optimiser of hlslc. This file is its whole pipeline.
//!
//! Nearly every pass is the one [`rewrite`]r, which copies a body through the simplifying builder. Dead code is
//! removed in place after each.

mod availability;
mod dead_code;
mod dead_lanes;
mod dead_stores;
mod expand;
mod flatten;
mod handles;
mod messages;
mod precise;
mod promotion;
mod rewrite;
mod split;
mod target;
mod trip_count;

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Body, FunctionId, Module, Op};
use hlslc_lang::ShaderModel;
use hlslc_source::Diagnostics;

pub use expand::fold;
use rewrite::{Callees, Lanes, Loops, Pass, Rewriting, Scratch};
pub use target::Target;

/// Rounds of simplification stop when one leaves nothing to do, or after this many.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub model: ShaderModel,
    /// False for `-Od`: loops are unrolled only where the source or the target demands it.
    pub optimize: bool,
    /// As in DXC, for Vulkan `[unroll]` is only a wish and the shader model limits nothing. For Direct3D a loop
    /// without a bound is an error, and `[unroll(n)]` ends a loop after `n` iterations.
    pub is_vulkan: bool,
}

/// Inlines, turns variables into values, unrolls, and removes dead code.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    let bodies = module.functions.values_mut().map(|function| std::mem::take(&mut function.body)).collect();
    let callees = Callees::new(bodies);
    let mut optimizer = Optimizer { module, options, diagnostics, scratch: Scratch::default() };
    let entries =
        optimizer.module.entries.iter().flat_map(|entry| entry.functions()).map(|stage| (stage.function, true));
    let mut roots: Vec<(FunctionId, bool)> =
        entries.chain(optimizer.module.exports.iter().map(|export| (export.function, false))).collect();
    let mut is_done = SecondaryMap::<FunctionId, bool>::new();
    while let Some((function, is_entry)) = roots.pop() {
        if std::mem::replace(&mut is_done[function], true) || callees.body(function).is_empty() {
            continue;
        }
        let body = optimizer.simplify(&callees, function, is_entry);
        roots.extend(called(&body).map(|callee| (callee, false)));
        optimizer.module.functions[function].body = body;
    }
    precise::spread(module);
    availability::check(module, options, diagnostics);
}

/// Brings optimised code into the form that [`Target`] describes, and lets the target lower it.
pub fn legalize(module: &mut Module, options: &Options, target: &mut impl Target, diagnostics: &mut Diagnostics) {
    let lanes = if target.splits_lanes() { Lanes::Split } else { Lanes::Rows };
    let mut memory = flatten::Memory::new(module, lanes == Lanes::Split);
    let is_alone = module.exports.is_empty() && module.functions.values().filter(|it| !it.body.is_empty()).count() == 1;
    let mut optimizer = Optimizer { module, options, diagnostics, scratch: Scratch::default() };
    for function in optimizer.module.functions.keys() {
        let mut body = std::mem::take(&mut optimizer.module.functions[function].body);
        if body.is_empty() {
            continue;
        }
        let handles = handles::Handles::new(optimizer.module, &body);
        handles.check(optimizer.module, &body, options, optimizer.diagnostics);
        let mut split = split::Split::new(optimizer.module, &body, handles, &mut memory);
        body = optimizer.copy(body, &mut split, Lanes::Whole, Loops::Keep);
        if optimizer.diagnostics.has_errors() {
            return;
        }
        if is_alone && lanes == Lanes::Split && dead_stores::remove(optimizer.module, &mut body) {
            dead_code::remove(&mut body, &mut optimizer.scratch.liveness);
        }
        // Direct3D's drivers know loops as DXC writes them, with the test at the end.
        let loops = if options.is_vulkan || !options.optimize { Loops::Keep } else { Loops::Rotate };
        body = optimizer.copy(body, &mut expand::Lower::new(target), lanes, loops);
        if lanes == Lanes::Rows && dead_lanes::remove(optimizer.module, &mut body) {
            dead_code::remove(&mut body, &mut optimizer.scratch.liveness);
        }
        // A loop can change some lanes of a vector and not others.
        if rewrite::can_simplify(optimizer.module, &body) {
            body = optimizer.copy(body, &mut rewrite::Keep, lanes, Loops::Keep);
        }
        optimizer.module.functions[function].body = body;
    }
}

fn called(body: &Body) -> impl Iterator<Item = FunctionId> {
    body.iter().filter_map(|(_, inst)| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

struct Optimizer<'a> {
    module: &'a mut Module,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    scratch: Scratch,
}

impl Optimizer<'_> {
    /// Inlining goes from the root down, so each instruction of the result is made once, however deep the calls are.
    fn simplify(&mut self, callees: &Callees, function: FunctionId, is_entry: bool) -> Body {
        let source = callees.body(function);
        let mut rewriting = Rewriting { callees: Some(callees), lanes: Lanes::Whole, loops: Loops::Counted };
        let (mut body, mut progress) =
            self.rewrite(source, callees.plan(function, self.module), &mut expand::Fold, rewriting);
        rewriting.callees = None;
        for _ in 1..MAX_ROUNDS {
            // Nothing else can see the statics while an entry point that calls nothing runs.
            let owns_statics = is_entry && called(&body).next().is_none();
            let plan = promotion::Plan::new(self.module, &body, owns_statics);
            rewriting.loops = match progress.has_more || plan.promotes_any() {
                _ if self.diagnostics.has_errors() => break,
                true => Loops::Counted,
                false if trip_count::demand_unrolling(self.module, &mut body, self.options) => Loops::Insist,
                false => break,
            };
            let (next, made) = self.rewrite(&body, &plan, &mut expand::Fold, rewriting);
            self.scratch.recycle(std::mem::replace(&mut body, next));
            progress = made;
        }
        body
    }

    fn copy(&mut self, body: Body, pass: &mut dyn Pass, lanes: Lanes, loops: Loops) -> Body {
        let rewriting = Rewriting { callees: None, lanes, loops };
        let (copy, _) = self.rewrite(&body, &promotion::Plan::default(), pass, rewriting);
        self.scratch.recycle(body);
        copy
    }

    fn rewrite(
        &mut self,
        source: &Body,
        plan: &promotion::Plan,
        pass: &mut dyn Pass,
        rewriting: Rewriting<'_>,
    ) -> (Body, rewrite::Progress) {
        verify(self.module, source);
        let (mut body, progress) = rewrite::rewrite(self, source, plan, pass, rewriting);
        dead_code::remove(&mut body, &mut self.scratch.liveness);
        if !self.diagnostics.has_errors() {
            verify(self.module, &body);
        }
        (body, progress)
    }
}

fn verify(module: &Module, body: &Body) {
    if cfg!(debug_assertions)
        && let Err(fault) = hlslc_ir::verify(module, body)
    {
        panic!("{fault}\n{}", hlslc_ir::print(module, body));
    }
}
