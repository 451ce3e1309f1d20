//! Traces each resource value back to its range, and `NonUniformResourceIndex` forward to its handles.

use hlslc_ir::{Body, Module, Op, Value};
use hlslc_lang::Operation;

/// Which instruction makes all the handles that a value can be.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    /// The value is not a resource, or is undefined.
    None,
    One(Op),
    Several,
    /// It comes from outside a function that is not inlined.
    Opaque,
}

#[derive(Default)]
pub struct Handles {
    /// By instruction. Each is empty if the body has nothing of its kind.
    ranges: Vec<Range>,
    non_uniform: Vec<bool>,
}

impl Handles {
    pub fn new(module: &Module, body: &Body) -> Handles {
        let is_merge = |value: Value| {
            matches!(body[value].op, Op::Phi | Op::Do(Operation::Select) | Op::Extract | Op::Compose)
                && module.types.contains_resource(body[value].ty)
        };
        let mut handles = Handles::default();
        let (mut has_merges, mut has_non_uniform) = (false, false);
        for (value, inst) in body.iter() {
            has_merges |= !inst.ty.is_numeric() && is_merge(value);
            has_non_uniform |= matches!(inst.op, Op::Do(Operation::NonUniform));
        }
        if has_merges {
            handles.ranges = settle(body, Range::None, |ranges, value| match body[value].op {
                op @ (Op::Handle(_) | Op::HeapHandle { .. }) => Range::One(op),
                _ if is_merge(value) => inputs(body, value).map(|operand| ranges[operand]).fold(Range::None, meet),
                _ if module.types.contains_resource(body[value].ty) => Range::Opaque,
                _ => Range::None,
            });
        }
        if has_non_uniform {
            handles.non_uniform = settle(body, false, |marked, value| match body[value].op {
                Op::Do(Operation::NonUniform) => true,
                Op::Do(operation) if operation.effect() != hlslc_lang::Effect::Pure => false,
                Op::Load | Op::Call(_) => false,
                _ => inputs(body, value).any(|operand| marked[operand]),
            });
        }
        handles
    }

    pub fn range(&self, value: Value) -> Range {
        self.ranges.get(value.index()).copied().unwrap_or(Range::None)
    }

    pub fn is_non_uniform(&self, value: Value) -> bool {
        self.non_uniform.get(value.index()).is_some_and(|&is_marked| is_marked)
    }
}

fn inputs(body: &Body, value: Value) -> impl Iterator<Item = usize> {
    body.operands(value).iter().filter(|operand| operand.is_instruction()).map(|operand| operand.index())
}

/// Computes a fact for each instruction, again and again until loops change none.
fn settle<T: Copy + PartialEq>(body: &Body, initial: T, fact: impl Fn(&[T], Value) -> T) -> Vec<T> {
    let mut facts = vec![initial; body.len()];
    let has_loops = body.iter().any(|(_, inst)| matches!(inst.op, Op::Loop(_)));
    loop {
        let mut is_settled = true;
        for (value, _) in body.iter() {
            let new = fact(&facts, value);
            is_settled &= std::mem::replace(&mut facts[value.index()], new) == new;
        }
        if is_settled || !has_loops {
            return facts;
        }
    }
}

fn meet(one: Range, other: Range) -> Range {
    match (one, other) {
        (Range::Opaque, _) | (_, Range::Opaque) => Range::Opaque,
        (Range::None, only) | (only, Range::None) => only,
        _ if one == other => one,
        _ => Range::Several,
    }
}
