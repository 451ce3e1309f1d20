//! Loads and stores: merges loads that no write separates, and forwards stores to them.

use cranelift_entity::EntityRef;
use hlslc_lang::{Effect, Operation, Qualifiers, Scalar, Type};

use super::numbering::contents_key;
use crate::{Builder, Op, Space, Value};

/// Places in different classes never overlap, but a reference can point into any class.
#[derive(Clone, Copy, PartialEq)]
struct Class(usize);

impl Class {
    const REFERENCE: Class = Class(0);
    const DEVICE: Class = Class(1);
    const GLOBALS: std::ops::Range<usize> = 2..16;
    const VARIABLES: std::ops::Range<usize> = 16..48;

    fn among(range: std::ops::Range<usize>, index: usize) -> Class {
        Class(range.start + index % range.len())
    }
}

/// When each class of memory was last written.
pub(super) struct Clock {
    now: u32,
    written: [u32; Class::VARIABLES.end],
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { now: 1, written: [1; Class::VARIABLES.end] }
    }
}

impl Clock {
    fn write(&mut self, classes: std::ops::Range<usize>) {
        self.now += 1;
        self.written[classes].fill(self.now);
        self.written[Class::REFERENCE.0] = self.now;
    }

    pub fn write_all(&mut self) {
        self.write(0..Class::VARIABLES.end);
    }
}

impl Builder<'_> {
    pub fn access(&mut self, place: Value, index: u32) -> Value {
        let ty = self.module.types.member(self.ty(place), index);
        let index = self.u32(index);
        self.number(Op::Access, ty, &[place, index], 0)
    }

    pub fn access_at(&mut self, place: Value, index: Value) -> Value {
        if let Some(index) = self.as_u32(index) {
            return self.access(place, index);
        }
        let index = self.as_index(index);
        self.number(Op::Access, self.module.types.member(self.ty(place), 0), &[place, index], 0)
    }

    pub(super) fn as_index(&mut self, index: Value) -> Value {
        if self.ty(index) == Type::I32 { index } else { self.convert(index, Scalar::U32) }
    }

    pub fn space(&self, place: Value) -> Space {
        self.module.space(&self.body, place)
    }

    fn class(&self, place: Value) -> Class {
        let root = self.body.root(place);
        match self.body.op(root) {
            Op::Variable => Class::among(Class::VARIABLES, root.index()),
            Op::Global(global) => Class::among(Class::GLOBALS, global.index()),
            Op::Reference(_) => Class::REFERENCE,
            _ => Class::DEVICE,
        }
    }

    pub fn load(&mut self, place: Value) -> Value {
        let ty = self.ty(place);
        match self.space(place) {
            Space::Constant if let Some(entry) = self.table_entry(place) => return entry,
            space if space.is_read_only() => return self.number(Op::Load, ty, &[place], 0),
            _ => {}
        }
        let class = self.class(place);
        let is_coherent = class == Class::DEVICE && self.is_coherent(self.body.operand(self.body.root(place), 0));
        if is_coherent || !self.simplifies {
            return self.push(Op::Load, ty, &[place]);
        }
        let time = self.work.clock.written[class.0];
        self.known_contents(place, time).unwrap_or_else(|| {
            let value = self.push(Op::Load, ty, &[place]);
            self.work.numbering.insert(contents_key(place, time), value);
            value
        })
    }

    fn table_entry(&mut self, place: Value) -> Option<Value> {
        if let Op::Global(table) = self.body[place].op {
            return Some(self.module.globals[table].initializer);
        }
        let index = self.as_u32(self.body.operand(place, 1))?;
        let whole = self.table_entry(self.body.operand(place, 0))?;
        Some(self.extract(whole, index))
    }

    fn known_contents(&mut self, place: Value, time: u32) -> Option<Value> {
        if let Some(value) = self.work.numbering.find(contents_key(place, time), |_| true) {
            return Some(value);
        }
        let (Op::Access, &[parent, index]) = (self.body[place].op, self.body.operands(place)) else { return None };
        let index = self.as_u32(index)?;
        let whole = self.known_contents(parent, time)?;
        Some(self.extract(whole, index))
    }

    pub fn store(&mut self, place: Value, value: Value) {
        let class = self.class(place);
        if class != Class::DEVICE && self.is_undefined(value) && self.space(place) != Space::Output {
            return;
        }
        self.push(Op::Store, Type::VOID, &[place, value]);
        match class {
            Class::REFERENCE => self.work.clock.write_all(),
            _ => self.work.clock.write(class.0..class.0 + 1),
        }
        // A buffer drops what is written out of its range, so what was stored is not always what is there.
        if class != Class::DEVICE {
            self.work.numbering.insert(contents_key(place, self.work.clock.now), value);
        }
    }

    pub(super) fn texture_load(&mut self, ty: Type, operands: &[Value]) -> Value {
        let is_writable =
            self.module.types.as_resource(self.ty(operands[0])).is_none_or(|texture| texture.is_writable());
        let effect = if is_writable { Effect::Read } else { Effect::Fetch };
        self.with_effect(effect, Op::Do(Operation::TextureLoad), ty, operands)
    }

    pub(super) fn read_device(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if operands.iter().any(|&operand| self.is_coherent(operand)) {
            return self.push(op, ty, operands);
        }
        self.number(op, ty, operands, self.work.clock.written[Class::DEVICE.0])
    }

    pub(super) fn note_write(&mut self, op: Op) {
        use Operation::*;
        let written = match op {
            Op::Do(TextureStore | Discard | IncrementCounter | DecrementCounter) => 0..Class::GLOBALS.start,
            Op::Do(MemoryBarrier(_) | Barrier | Atomic(_)) => 0..Class::GLOBALS.end,
            _ => 0..Class::VARIABLES.end,
        };
        self.work.clock.write(written);
    }

    /// Whether a value is, or may be, the handle of a resource that other groups write while this one reads.
    fn is_coherent(&self, handle: Value) -> bool {
        match self.body.op(handle) {
            Op::Handle(resource) => self.module.resources[resource].declaration.is(Qualifiers::GLOBALLY_COHERENT),
            Op::HeapHandle { globally_coherent, .. } => globally_coherent,
            Op::Target(_) => self.body.operands(handle).first().is_some_and(|&inner| {
                self.ty(inner) == self.ty(handle) && !self.ty(handle).is_numeric() && self.is_coherent(inner)
            }),
            _ => self.module.types.as_resource(self.ty(handle)).is_some(),
        }
    }
}
