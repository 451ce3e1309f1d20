//! The pass that leaves no arrays or structs as values, and no merges of resources.

use hlslc_ir::{Body, Builder, Module, Op, Space, Value, Values};
use hlslc_lang::{Operation, Type};

use crate::flatten::Memory;
use crate::handles::{Handles, Range};
use crate::messages;
use crate::rewrite::Pass;

pub struct Split<'a> {
    handles: Handles,
    memory: &'a mut Memory,
}

impl<'a> Split<'a> {
    pub fn new(module: &Module, body: &Body, handles: Handles, memory: &'a mut Memory) -> Split<'a> {
        memory.enter(module, body);
        Split { handles, memory }
    }

    fn load(&mut self, b: &mut Builder<'_>, place: Value) -> Value {
        let ty = b.ty(place);
        if !b.module.types.is_aggregate(ty) {
            return self.memory.load(b, place);
        }
        let members: Values = (0..b.module.types.member_count(ty))
            .map(|index| {
                let member = b.access(place, index);
                self.load(b, member)
            })
            .collect();
        b.compose(ty, &members)
    }

    fn store(&mut self, b: &mut Builder<'_>, place: Value, value: Value) {
        let is_plain_memory = matches!(b.space(place), Space::Function | Space::Private | Space::GroupShared);
        if !b.module.types.is_aggregate(b.ty(place))
            || (value.is_constant() && is_plain_memory && !self.memory.flattens())
        {
            return self.memory.store(b, place, value);
        }
        for (index, member) in b.members(value).into_iter().enumerate() {
            let target = b.access(place, index as u32);
            self.store(b, target, member);
        }
    }

    /// Indexes a value at run time.
    fn index(&mut self, b: &mut Builder<'_>, source: Value, whole: Value, index: Value) -> Value {
        let ty = b.ty(whole);
        if b.is_undefined(whole) || (ty.is_vector() && !self.memory.flattens()) {
            return b.extract_at(whole, index);
        }
        if matches!(b.body.op(whole), Op::Handle(_)) {
            let element = b.extract_at(whole, index);
            return self.handle(b, source, b.body.op(element), b.ty(element), b.body.operand(element, 0));
        }
        if ty.is_numeric() || b.module.types.has_objects(ty) {
            return b.extract_by_selects(whole, index, |b, is_chosen, member, chosen| {
                self.select(b, source, is_chosen, member, chosen)
            });
        }
        let array = self.memory.variable(b, Value::NONE, ty);
        self.store(b, array, whole);
        let element = b.access_at(array, index);
        self.load(b, element)
    }

    fn handle(&self, b: &mut Builder<'_>, source: Value, op: Op, ty: Type, index: Value) -> Value {
        let is_non_uniform = b.bool(self.handles.is_non_uniform(source) && !index.is_constant());
        b.emit(op, ty, &[index, is_non_uniform])
    }

    /// A choice between two handles of one range is a choice between their indices.
    fn select(&mut self, b: &mut Builder<'_>, source: Value, condition: Value, then: Value, otherwise: Value) -> Value {
        let (op, ty) = (b.body.op(then), b.ty(then));
        if matches!(op, Op::Handle(_) | Op::HeapHandle { .. }) && b.body.op(otherwise) == op {
            let index = b.select(condition, b.body.operand(then, 0), b.body.operand(otherwise, 0));
            return self.handle(b, source, op, ty, index);
        }
        if !b.module.types.is_aggregate(ty) {
            return b.select(condition, then, otherwise);
        }
        let pairs = b.members(then).into_iter().zip(b.members(otherwise));
        let members: Values =
            pairs.map(|(then, otherwise)| self.select(b, source, condition, then, otherwise)).collect();
        b.compose(ty, &members)
    }
}

impl Pass for Split<'_> {
    fn instruction(&mut self, b: &mut Builder<'_>, source: Value, op: Op, ty: Type, operands: &[Value]) -> Value {
        use Operation::*;
        match (op, operands) {
            (Op::Variable, _) => self.memory.variable(b, source, ty),
            (Op::Load, &[place]) => self.load(b, place),
            (Op::Store, &[place, value]) => {
                self.store(b, place, value);
                Value::NONE
            }
            (Op::Extract, &[whole, index]) if !index.is_constant() => self.index(b, source, whole, index),
            (Op::Precise | Op::Do(NonUniform), &[value]) => value,
            (Op::Handle(_) | Op::HeapHandle { .. }, &[index, _]) => self.handle(b, source, op, ty, index),
            (Op::Do(Select), &[condition, then, otherwise]) if !ty.is_numeric() => {
                self.select(b, source, condition, then, otherwise)
            }
            (Op::Do(Atomic(_)), [place, values @ ..]) => {
                if !matches!(b.space(*place), Space::GroupShared | Space::Device | Space::Unknown) {
                    b.error(messages::ATOMIC_TARGET);
                }
                let mut operands = Values::from_elem(self.memory.scalar_place(b, *place), 1);
                operands.extend_from_slice(values);
                b.emit(op, ty, &operands)
            }
            (Op::Do(EvaluateAtSample | EvaluateCentroid | EvaluateSnapped | AttributeAtVertex), [value, rest @ ..]) => {
                evaluate(b, op, *value, rest)
            }
            _ => b.emit(op, ty, operands),
        }
    }

    fn merged_handle(&self, phi: Value) -> Option<(Op, bool)> {
        match self.handles.range(phi) {
            Range::One(op) => Some((op, self.handles.is_non_uniform(phi))),
            _ => None,
        }
    }
}

/// Evaluates the inputs that a value was read from.
fn evaluate(b: &mut Builder<'_>, op: Op, value: Value, rest: &[Value]) -> Value {
    let ty = b.ty(value);
    match b.body.op(value) {
        Op::Do(Operation::Convert) => {
            let unconverted = evaluate(b, op, b.body.operand(value, 0), rest);
            b.convert(unconverted, ty.element())
        }
        _ if let Some(place) = input_place(b, value).filter(|_| !ty.is_matrix()) => {
            let mut operands = Values::from_elem(place, 1);
            operands.extend_from_slice(rest);
            b.emit(op, ty, &operands)
        }
        _ if ty.is_scalar() => {
            b.error(messages::NOT_AN_INPUT);
            value
        }
        _ => {
            let members: Values = b.members(value).into_iter().map(|member| evaluate(b, op, member, rest)).collect();
            b.compose(ty, &members)
        }
    }
}

fn input_place(b: &mut Builder<'_>, value: Value) -> Option<Value> {
    match b.body.op(value) {
        Op::Load => Some(b.body.operand(value, 0)).filter(|&place| b.space(place) == Space::Input),
        Op::Extract => {
            let whole = input_place(b, b.body.operand(value, 0))?;
            Some(b.access_at(whole, b.body.operand(value, 1)))
        }
        _ => None,
    }
}
