//! Traces each resource value back to its range, and `NonUniformResourceIndex` forward to its handles.

use hlslc_ir::{Body, Module, Op, Space, Value};
use hlslc_lang::{Effect, Object, Operation, Type, TypeKind};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashSet;

use crate::{Options, messages};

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
                Op::Do(operation) if operation.effect() != Effect::Pure => false,
                Op::Load | Op::Call(_) => false,
                _ => inputs(body, value).any(|operand| marked[operand]),
            });
        }
        handles
    }

    /// Refuses each use of a resource that is not always an element of one global.
    pub fn check(&self, module: &Module, body: &Body, options: &Options, diagnostics: &mut Diagnostics) {
        let mut last_marker = Value::at(0);
        for (value, inst) in body.iter() {
            if inst.op.region().is_some() {
                last_marker = value;
            }
            if matches!(inst.op, Op::Load | Op::Store) && shares_resource(module, body, body.operand(value, 0)) {
                module.report(diagnostics, inst.origin, messages::SHARED_RESOURCE);
            }
            for &operand in
                body.operands_of(inst).iter().filter(|operand| takes_resources(inst.op) && !operand.is_none())
            {
                let is_unset = |value: Value| value.is_constant() && needs_setting(module, module.constants.ty(value));
                let (cause, message) = match body.op(operand) {
                    _ if is_unset(operand) => (value, messages::UNDEFINED_RESOURCE),
                    _ if operand.is_constant() => continue,
                    _ if self.range(operand) == Range::Several => {
                        (self.last_choice(body, operand, value).unwrap_or(value), messages::AMBIGUOUS_RESOURCE)
                    }
                    // Behind a further branch, the use may be on none of the paths that lack the resource.
                    Op::Phi
                        if !options.is_vulkan
                            && operand > last_marker
                            && matches!(body[last_marker].op, Op::End(_))
                            && body.operands(operand).iter().copied().any(is_unset) =>
                    {
                        (operand, messages::PARTLY_SET_RESOURCE)
                    }
                    _ => continue,
                };
                if module.report(diagnostics, body[cause].origin, message) && cause != value {
                    diagnostics.note(inst.origin.location, messages::RESOURCE_USE);
                }
            }
        }
    }

    /// The last branch or select before `user` that brings another global into a resource which can be several.
    fn last_choice(&self, body: &Body, resource: Value, user: Value) -> Option<Value> {
        let (mut pending, mut merges) = (vec![resource.index()], FxHashSet::default());
        while let Some(merge) = pending.pop() {
            if self.ranges[merge] == Range::Several && merges.insert(Value::at(merge)) {
                pending.extend(inputs(body, Value::at(merge)));
            }
        }
        let is_choice = |&merge: &Value| {
            matches!(body[merge].op, Op::Phi | Op::Do(Operation::Select))
                && inputs(body, merge).any(|input| matches!(self.ranges[input], Range::One(_)))
        };
        merges.into_iter().filter(is_choice).max_by_key(|&merge| (merge < user, merge))
    }

    pub fn range(&self, value: Value) -> Range {
        self.ranges.get(value.index()).copied().unwrap_or(Range::None)
    }

    pub fn is_non_uniform(&self, value: Value) -> bool {
        self.non_uniform.get(value.index()).is_some_and(|&is_marked| is_marked)
    }
}

fn needs_setting(module: &Module, ty: Type) -> bool {
    module.types.as_resource(ty).is_some() || matches!(module.types.kind(ty), TypeKind::Object(Object::RayQuery { .. }))
}

fn shares_resource(module: &Module, body: &Body, place: Value) -> bool {
    let ty = module.ty(body, place);
    !ty.is_numeric() && module.types.contains_resource(ty) && module.space(body, place) == Space::GroupShared
}

fn takes_resources(op: Op) -> bool {
    match op {
        Op::Do(operation) => operation.effect() != Effect::Pure,
        _ => matches!(op, Op::Contents | Op::Element | Op::Bytes { .. } | Op::Texel | Op::Call(_)),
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
