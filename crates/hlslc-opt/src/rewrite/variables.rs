//! Carries out a promotion plan: loads and stores of variables become reads and writes of slots.

use hlslc_ir::{Global, GlobalId, Inst, Op, RegionId, Slot, Value, Values};

use super::{Rewriter, Source};
use crate::promotion::{Fate, PartId, Reach};

/// Where a part of a variable is kept.
#[derive(Clone, Copy)]
pub enum Cell {
    None,
    Slot(Slot),
    Memory(Value),
}

impl Rewriter<'_, '_> {
    fn cell(&mut self, source: &Source<'_>, part: PartId) -> &mut Cell {
        &mut self.stacks.cells[source.cells + part.0 as usize]
    }

    pub(super) fn declare_statics(&mut self, source: &Source<'_>) {
        for variable in &source.plan.variables {
            if let Some(global) = variable.global.filter(|_| source.plan.part(variable.root).fate != Fate::Memory) {
                self.declare(source, variable.root, Some(global), self.b.module.globals[global].initializer);
            }
        }
    }

    fn declare(&mut self, source: &Source<'_>, id: PartId, global: Option<GlobalId>, initial: Value) {
        let part = source.plan.part(id);
        *self.cell(source, id) = match (part.fate, global) {
            (Fate::Split, _) => {
                for (index, member) in source.plan.members(id).enumerate() {
                    let initial = if initial.is_none() { initial } else { self.b.extract(initial, index as u32) };
                    self.declare(source, member, global, initial);
                }
                Cell::None
            }
            (Fate::Memory, None) => Cell::Memory(self.b.variable(part.ty)),
            (Fate::Memory, Some(whole)) => {
                let globals = &mut self.b.module.globals;
                let global = globals.push(Global { ty: part.ty, initializer: initial, ..globals[whole].clone() });
                Cell::Memory(self.b.emit(Op::Global(global), part.ty, &[]))
            }
            _ => {
                let slot = self.b.slot(part.ty);
                self.b.write(slot, initial);
                Cell::Slot(slot)
            }
        };
    }

    /// Rewrites an instruction that works on a promoted variable.
    #[inline]
    pub(super) fn promoted(&mut self, source: &Source<'_>, value: Value, inst: &Inst) -> Option<Value> {
        match inst.op {
            _ if source.plan.variables.is_empty() => None,
            Op::Variable => {
                self.declare(source, source.plan.promoted(value)?.0, None, Value::NONE);
                Some(Value::NONE)
            }
            Op::Global(_) | Op::Access => source.plan.promoted(value).map(|_| Value::NONE),
            Op::Load | Op::Store => {
                let operands = source.body.operands_of(inst);
                let (part, reach) = source.plan.promoted(operands[0])?;
                let (holder, indices) = self.path_in_holder(source, operands[0], part);
                Some(match (operands, reach) {
                    ([_], Reach::OutOfRange) => self.b.undefined(inst.ty),
                    ([_], _) => self.read_part(source, holder, &indices),
                    (_, Reach::OutOfRange) => Value::NONE,
                    _ => {
                        self.write_part(source, holder, &indices, self.copy_of(source, operands[1]));
                        Value::NONE
                    }
                })
            }
            _ => None,
        }
    }

    fn path_in_holder(&self, source: &Source<'_>, mut place: Value, part: PartId) -> (PartId, Values) {
        let holder = source.plan.holder(part);
        let mut indices = Values::new();
        while source.plan.promoted(place) != Some((holder, Reach::Whole)) {
            indices.push(self.copy_of(source, source.body.operand(place, 1)));
            place = source.body.operand(place, 0);
        }
        indices.reverse();
        (holder, indices)
    }

    fn read_part(&mut self, source: &Source<'_>, id: PartId, indices: &[Value]) -> Value {
        let whole = match *self.cell(source, id) {
            Cell::Slot(slot) => self.b.read(slot),
            Cell::Memory(place) => {
                let place = indices.iter().fold(place, |place, &index| self.b.access_at(place, index));
                return self.b.load(place);
            }
            Cell::None => {
                let members: Values =
                    source.plan.members(id).map(|member| self.read_part(source, member, &[])).collect();
                self.b.compose(source.plan.part(id).ty, &members)
            }
        };
        indices.iter().fold(whole, |value, &index| self.b.extract_at(value, index))
    }

    fn write_part(&mut self, source: &Source<'_>, id: PartId, indices: &[Value], value: Value) {
        match *self.cell(source, id) {
            Cell::Slot(slot) => {
                let whole = if indices.is_empty() { Value::NONE } else { self.b.read(slot) };
                let whole = self.replace(whole, indices, value);
                self.b.write(slot, whole);
            }
            Cell::Memory(place) => {
                let place = indices.iter().fold(place, |place, &index| self.b.access_at(place, index));
                self.b.store(place, value);
            }
            Cell::None => {
                for (index, member) in source.plan.members(id).enumerate() {
                    let part = self.b.extract(value, index as u32);
                    self.write_part(source, member, &[], part);
                }
            }
        }
    }

    fn replace(&mut self, whole: Value, indices: &[Value], part: Value) -> Value {
        let [index, rest @ ..] = indices else { return part };
        let member = if rest.is_empty() { Value::NONE } else { self.b.extract_at(whole, *index) };
        let member = self.replace(member, rest, part);
        self.b.insert_at(whole, *index, member)
    }

    /// Adds the slots of variables from outside a loop that it stores to.
    pub(super) fn changing_slots(&mut self, source: &Source<'_>, region: RegionId, slots: &mut Vec<Slot>) {
        let (body, markers) = (source.body, source.body.regions[region]);
        if source.plan.variables.is_empty() {
            return;
        }
        for (store, _) in body.between(markers.open, markers.end).filter(|(_, inst)| matches!(inst.op, Op::Store)) {
            if let Some((part, _)) = source.plan.promoted(body.operand(store, 0)) {
                let declaration = source.plan.variable(part).declaration;
                if declaration.is_none() || declaration < markers.open {
                    self.slots_of(source, source.plan.holder(part), slots);
                }
            }
        }
        slots.sort_unstable();
        slots.dedup();
    }

    fn slots_of(&mut self, source: &Source<'_>, id: PartId, slots: &mut Vec<Slot>) {
        match *self.cell(source, id) {
            Cell::Slot(slot) => slots.push(slot),
            Cell::Memory(_) => {}
            Cell::None => source.plan.members(id).for_each(|member| self.slots_of(source, member, slots)),
        }
    }
}
