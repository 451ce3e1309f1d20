//! The code of one function.

use std::{fmt, ops};

use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_lang::{Hint, Type};
use hlslc_source::Location;

use crate::{CallSite, Op};

/// An instruction of a body, a constant of the module, or [`Value::NONE`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

const CONSTANT: u32 = 1 << 31;

impl Value {
    /// An absent operand, or the result of what has none.
    pub const NONE: Value = Value(u32::MAX);

    /// The instruction at a position in its body.
    pub const fn at(index: usize) -> Value {
        Value(index as u32)
    }

    pub(crate) const fn constant(index: usize) -> Value {
        Value(index as u32 | CONSTANT)
    }

    pub const fn is_none(self) -> bool {
        self.0 == u32::MAX
    }

    pub const fn is_instruction(self) -> bool {
        self.0 < CONSTANT
    }

    pub const fn is_constant(self) -> bool {
        !self.is_instruction() && !self.is_none()
    }

    /// The position in the body, or among the module's constants.
    pub const fn index(self) -> usize {
        (self.0 & !CONSTANT) as usize
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::NONE => f.write_str("_"),
            value => write!(f, "{}{}", if value.is_constant() { '#' } else { '%' }, value.index()),
        }
    }
}

/// Where an instruction comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Origin {
    pub location: Location,
    /// The call at which its function was inlined.
    pub call: CallSite,
}

impl Origin {
    pub const fn at(location: Location) -> Origin {
        Origin { location, call: CallSite::NONE }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub origin: Origin,
    /// Whether the result must be computed as written, with no fast-math freedom.
    pub precise: bool,
    /// Whether the result may have several uses. A guess, which only decides what is worth rewriting.
    pub is_shared: bool,
    /// The start of the operands. A jump has none, and keeps its edge here.
    pub(crate) first: u32,
    pub(crate) count: u32,
}

impl Inst {
    /// Which operand of the target's phis an `Exit` or `Continue` supplies.
    pub fn edge(&self) -> usize {
        self.first as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegionId(u32);
entity_impl!(RegionId, "region");

/// The markers of a region. Regions that were dissolved or deleted keep their rows.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub hint: Hint,
    pub open: Value,
    /// The `Else` or `Continuing`.
    pub middle: Value,
    pub end: Value,
    pub exits: u32,
    pub continues: u32,
}

#[derive(Clone, Default)]
pub struct Body {
    pub(crate) insts: Vec<Inst>,
    pub(crate) operands: Vec<Value>,
    pub regions: PrimaryMap<RegionId, Region>,
}

impl ops::Index<Value> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.0 as usize]
    }
}

impl ops::IndexMut<Value> for Body {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.0 as usize]
    }
}

impl Body {
    pub fn with_capacity(insts: usize) -> Body {
        Body { insts: Vec::with_capacity(insts), operands: Vec::with_capacity(2 * insts), regions: PrimaryMap::new() }
    }

    /// The number of positions, with those of removed instructions.
    pub fn len(&self) -> usize {
        self.insts.len()
    }

    /// Whether this is the body of a function without a definition, or of one that was dropped.
    pub fn is_empty(&self) -> bool {
        self.insts.is_empty()
    }

    /// The instructions in program order, without the removed ones.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Value, &Inst)> {
        self.insts
            .iter()
            .enumerate()
            .filter(|(_, inst)| !matches!(inst.op, Op::Nop))
            .map(|(at, inst)| (Value::at(at), inst))
    }

    /// The instructions strictly between two others, without the removed ones.
    pub fn between(&self, first: Value, last: Value) -> impl DoubleEndedIterator<Item = (Value, &Inst)> {
        (first.index() + 1..last.index())
            .map(|at| (Value::at(at), &self.insts[at]))
            .filter(|(_, inst)| !matches!(inst.op, Op::Nop))
    }

    /// What makes a value: `Nop` for a constant.
    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.insts.get(value.0 as usize).map_or(Op::Nop, |inst| inst.op)
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        self.operands_of(&self[value])
    }

    #[inline]
    pub fn operands_of(&self, inst: &Inst) -> &[Value] {
        if inst.count == 0 { &[] } else { &self.operands[inst.first as usize..][..inst.count as usize] }
    }

    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.operands(value)[index]
    }

    pub fn set_operand(&mut self, value: Value, index: usize, operand: Value) {
        let first = self[value].first as usize;
        self.operands[first + index] = operand;
    }

    /// The phis that follow a `Loop`, `Continuing` or `End`.
    pub fn phis(&self, marker: Value) -> impl Iterator<Item = Value> {
        (marker.index() + 1..self.insts.len())
            .take_while(|&at| matches!(self.insts[at].op, Op::Phi | Op::Nop))
            .filter(|&at| matches!(self.insts[at].op, Op::Phi))
            .map(Value::at)
    }

    /// The instruction after one that is not the last.
    pub fn next(&self, value: Value) -> Value {
        let skipped = self.insts[value.index() + 1..].iter().take_while(|inst| matches!(inst.op, Op::Nop)).count();
        Value::at(value.index() + 1 + skipped)
    }

    /// The `Case` markers of a switch.
    pub fn cases(&self, switch: RegionId) -> impl Iterator<Item = Value> {
        let Region { open, end, .. } = self.regions[switch];
        let following = move |case: &Value| {
            let mut at = self.next(*case);
            loop {
                match self[at].op {
                    Op::Case { .. } => return Some(at),
                    _ if at == end => return None,
                    op if op.opens_region() => at = self.next(self.regions[op.region()?].end),
                    _ => at = self.next(at),
                }
            }
        };
        std::iter::successors(Some(self.next(open)), following)
    }

    pub fn remove(&mut self, value: Value) {
        let inst = &mut self[value];
        (inst.op, inst.count) = (Op::Nop, 0);
    }

    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(2 * insts);
    }

    /// Empties the body and keeps its memory.
    pub fn clear(&mut self) {
        self.insts.clear();
        self.operands.clear();
        self.regions.clear();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_instructions_fit_a_cache_line() {
        assert_eq!(size_of::<super::Inst>(), 32);
    }
}
