//! Value numbering: a hash table that forgets its newest entries when an arm ends.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use hlslc_lang::Type;
use rustc_hash::FxHasher;

use crate::{Builder, Op, Value};

const END: u32 = u32::MAX;

struct Entry {
    key: u64,
    value: Value,
    next: u32,
}

pub(super) struct Numbering {
    /// The newest entry of each bucket. The length is a power of two.
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

impl Default for Numbering {
    fn default() -> Numbering {
        Numbering { heads: vec![END; 256], entries: Vec::new() }
    }
}

impl Numbering {
    fn bucket(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (self.heads.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn find(&self, key: u64, accepts: impl Fn(Value) -> bool) -> Option<Value> {
        let mut next = self.heads[self.bucket(key)];
        while let Some(entry) = self.entries.get(next as usize) {
            if entry.key == key && accepts(entry.value) {
                return Some(entry.value);
            }
            next = entry.next;
        }
        None
    }

    #[inline]
    pub fn insert(&mut self, key: u64, value: Value) {
        if self.entries.len() == self.heads.len() {
            self.grow();
        }
        self.entries.push(Entry { key, value, next: END });
        self.link(self.entries.len() - 1);
    }

    fn link(&mut self, index: usize) {
        let bucket = self.bucket(self.entries[index].key);
        self.entries[index].next = std::mem::replace(&mut self.heads[bucket], index as u32);
    }

    #[cold]
    fn grow(&mut self) {
        self.heads = vec![END; self.heads.len() * 4];
        (0..self.entries.len()).for_each(|index| self.link(index));
    }

    pub fn truncate(&mut self, length: usize) {
        for index in (length..self.entries.len()).rev() {
            let bucket = self.bucket(self.entries[index].key);
            self.heads[bucket] = self.entries[index].next;
        }
        self.entries.truncate(length);
    }
}

/// Keys of instructions are even, and those of the contents of memory are odd.
#[inline]
fn instruction_key(op: Op, operands: &[Value], time: u32) -> u64 {
    let mut hasher = FxHasher::default();
    match op {
        Op::Do(operation) => discriminant(&operation).hash(&mut hasher),
        Op::Extract | Op::Compose | Op::Access => discriminant(&op).hash(&mut hasher),
        _ => op.hash(&mut hasher),
    }
    operands.iter().for_each(|operand| operand.hash(&mut hasher));
    hasher.finish().wrapping_add(time.into()) << 1
}

pub(super) fn contents_key(place: Value, time: u32) -> u64 {
    u64::from(time) << 32 | (place.index() as u64) << 1 | 1
}

impl Builder<'_> {
    /// Gives a visible twin that was made at the same `time`, or else a new instruction.
    pub(super) fn number(&mut self, op: Op, ty: Type, operands: &[Value], time: u32) -> Value {
        let key = instruction_key(op, operands, time);
        if let Some(twin) = self.twin_by_key(key, op, ty, operands) {
            self.body[twin].precise |= self.precise;
            self.body[twin].is_shared = true;
            return twin;
        }
        let value = self.push(op, ty, operands);
        self.work.numbering.insert(key, value);
        value
    }

    /// The visible pure instruction that computes this, if there is one.
    pub(super) fn twin(&self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.twin_by_key(instruction_key(op, operands, 0), op, ty, operands)
    }

    #[inline]
    fn twin_by_key(&self, key: u64, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.work.numbering.find(key, |value| {
            let inst = &self.body[value];
            inst.ty == ty && self.body.operands_of(inst).iter().eq(operands) && inst.op == op
        })
    }

    /// Makes a pure instruction of a dissolved arm known again.
    pub(super) fn renumber(&mut self, value: Value) {
        let inst = &self.body[value];
        self.work.numbering.insert(instruction_key(inst.op, self.body.operands_of(inst), 0), value);
    }
}
