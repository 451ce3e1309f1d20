//! Decides which parts of each variable become values.
//!
//! A variable is split as far as its stores tell its parts apart. Each part becomes a slot, unless it is an array that
//! is indexed at run time.

use std::collections::hash_map::Entry;

use hlslc_ir::{Body, GlobalId, Module, Op, Space, Value};
use hlslc_lang::Type;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PartId(pub u32);

const NO_PART: PartId = PartId(u32::MAX);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// One slot holds it all.
    Slot,
    Memory,
    /// Its members have fates of their own.
    Split,
    /// It is inside a slot or a memory.
    Covered,
}

/// A variable, or a field or element at any depth.
pub struct Part {
    pub ty: Type,
    pub fate: Fate,
    parent: PartId,
    /// Its members are consecutive. They are made when one is first named.
    first_member: PartId,
    members: u32,
    variable: u32,
    is_read_dynamically: bool,
}

/// How a place relates to its part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Whole,
    /// Rows or components of it.
    Lanes,
    /// An element at an index that is not constant, or something inside one.
    Dynamic,
    OutOfRange,
}

pub struct Variable {
    pub root: PartId,
    /// The `Variable` instruction; or for a static, nothing.
    pub declaration: Value,
    pub global: Option<GlobalId>,
    stores: u32,
    /// The value of a store to the whole.
    stored: Value,
    escapes: bool,
}

#[derive(Default)]
pub struct Plan {
    pub parts: Vec<Part>,
    pub variables: Vec<Variable>,
    /// By instruction. Empty if there are no variables.
    places: Vec<(PartId, Reach)>,
}

impl Plan {
    pub fn new(module: &Module, body: &Body, with_statics: bool) -> Plan {
        let mut plan = Plan::default();
        let mut statics = FxHashMap::default();
        for (value, inst) in body.iter() {
            match inst.op {
                Op::Variable => plan.declare(body, value, None, Value::NONE),
                Op::Global(id) if with_statics && module.globals[id].space == Space::Private => {
                    match statics.entry(id) {
                        Entry::Occupied(root) => plan.places[value.index()] = (*root.get(), Reach::Whole),
                        Entry::Vacant(root) => {
                            root.insert(PartId(plan.parts.len() as u32));
                            plan.declare(body, value, Some(id), module.globals[id].initializer);
                        }
                    }
                }
                _ if plan.variables.is_empty() => {}
                Op::Access => plan.access(module, body, value),
                Op::Load => plan.load(body.operand(value, 0)),
                Op::Store => plan.store(body.operand(value, 0), body.operand(value, 1)),
                Op::Call(_) | Op::Do(_) | Op::Target(_) => {
                    body.operands(value).iter().for_each(|&operand| plan.escape(operand))
                }
                _ => {}
            }
        }
        for index in 0..plan.variables.len() {
            let Variable { root, stores, stored, escapes, .. } = plan.variables[index];
            if escapes {
                plan.part_mut(root).fate = Fate::Memory;
            } else {
                let is_fixed = stores == 0 || (stores == 1 && !stored.is_none());
                plan.decide(module, body, root, is_fixed.then_some(stored));
            }
            plan.cover(root, false);
        }
        plan
    }

    pub fn promotes_any(&self) -> bool {
        self.variables.iter().any(|variable| self.part(variable.root).fate != Fate::Memory)
    }

    pub fn part(&self, id: PartId) -> &Part {
        &self.parts[id.0 as usize]
    }

    fn part_mut(&mut self, id: PartId) -> &mut Part {
        &mut self.parts[id.0 as usize]
    }

    pub fn members(&self, id: PartId) -> impl Iterator<Item = PartId> + use<> {
        let Part { first_member, members, .. } = *self.part(id);
        (0..members).map(move |index| PartId(first_member.0 + index))
    }

    pub fn variable(&self, id: PartId) -> &Variable {
        &self.variables[self.part(id).variable as usize]
    }

    fn tracked(&self, place: Value) -> Option<(PartId, Reach)> {
        self.places.get(place.index()).copied().filter(|(part, _)| place.is_instruction() && *part != NO_PART)
    }

    /// The part at or around a place, unless its variable stays as it is.
    #[inline]
    pub fn promoted(&self, place: Value) -> Option<(PartId, Reach)> {
        self.tracked(place).filter(|&(part, _)| self.part(self.variable(part).root).fate != Fate::Memory)
    }

    /// The nearest part around this one that is not covered.
    pub fn holder(&self, mut id: PartId) -> PartId {
        while self.part(id).fate == Fate::Covered {
            id = self.part(id).parent;
        }
        id
    }

    fn add_part(&mut self, ty: Type, parent: PartId, variable: u32) {
        let (first_member, fate) = (NO_PART, Fate::Slot);
        self.parts.push(Part { ty, fate, parent, first_member, members: 0, variable, is_read_dynamically: false });
    }

    fn declare(&mut self, body: &Body, place: Value, global: Option<GlobalId>, initial: Value) {
        let root = PartId(self.parts.len() as u32);
        self.add_part(body[place].ty, NO_PART, self.variables.len() as u32);
        let declaration = if global.is_some() { Value::NONE } else { place };
        let stores = u32::from(!initial.is_none());
        self.variables.push(Variable { root, declaration, global, stores, stored: initial, escapes: false });
        self.places.resize(body.len(), (NO_PART, Reach::Whole));
        self.places[place.index()] = (root, Reach::Whole);
    }

    fn access(&mut self, module: &Module, body: &Body, place: Value) {
        let Some((id, reach)) = self.tracked(body.operand(place, 0)) else { return };
        let Part { ty, variable, first_member, .. } = *self.part(id);
        let count = module.types.member_count(ty);
        self.places[place.index()] = match module.constants.as_u32(body.operand(place, 1)) {
            _ if reach != Reach::Whole => (id, reach),
            _ if ty.is_numeric() => (id, Reach::Lanes),
            None => (id, Reach::Dynamic),
            Some(index) if index >= count => (id, Reach::OutOfRange),
            Some(index) => {
                if first_member == NO_PART {
                    (self.part_mut(id).first_member, self.part_mut(id).members) =
                        (PartId(self.parts.len() as u32), count);
                    (0..count).for_each(|member| self.add_part(module.types.member(ty, member), id, variable));
                }
                (PartId(self.part(id).first_member.0 + index), Reach::Whole)
            }
        };
    }

    fn load(&mut self, place: Value) {
        if let Some((id, Reach::Dynamic)) = self.tracked(place) {
            self.part_mut(id).is_read_dynamically = true;
        }
    }

    fn store(&mut self, place: Value, value: Value) {
        let Some((id, reach)) = self.tracked(place).filter(|&(_, reach)| reach != Reach::OutOfRange) else { return };
        let index = self.part(id).variable as usize;
        let variable = &mut self.variables[index];
        variable.stores += 1;
        variable.stored = if id == variable.root && reach == Reach::Whole { value } else { Value::NONE };
        if reach == Reach::Dynamic {
            self.part_mut(id).fate = Fate::Memory;
        }
        self.split_around(id);
    }

    fn escape(&mut self, place: Value) {
        if let Some((id, _)) = self.tracked(place) {
            let index = self.part(id).variable as usize;
            self.variables[index].escapes = true;
        }
    }

    fn split_around(&mut self, id: PartId) {
        let mut outer = self.part(id).parent;
        while outer != NO_PART && self.part(outer).fate == Fate::Slot {
            self.part_mut(outer).fate = Fate::Split;
            outer = self.part(outer).parent;
        }
    }

    /// Settles the arrays that are indexed at run time. `fixed` is the only value that the part ever has, if known.
    fn decide(&mut self, module: &Module, body: &Body, id: PartId, fixed: Option<Value>) {
        let Part { ty, fate, is_read_dynamically, .. } = *self.part(id);
        if fate == Fate::Memory || is_read_dynamically {
            // Memory cannot hold objects: they are chosen by selects.
            let has_objects = module.types.has_objects(ty);
            if has_objects && fate == Fate::Memory {
                self.part_mut(id).fate = Fate::Slot;
                return;
            }
            if !has_objects && !fixed.is_some_and(|value| is_indexable(module, body, value)) {
                self.part_mut(id).fate = Fate::Memory;
                return self.split_around(id);
            }
        }
        for (index, member) in self.members(id).enumerate() {
            let inner =
                fixed.map(|value| if body.op(value) == Op::Compose { body.operand(value, index) } else { value });
            self.decide(module, body, member, inner);
        }
    }

    fn cover(&mut self, id: PartId, is_covered: bool) {
        if is_covered {
            self.part_mut(id).fate = Fate::Covered;
        }
        let covers = self.part(id).fate != Fate::Split;
        self.members(id).for_each(|member| self.cover(member, covers));
    }
}

/// Whether a value can be indexed at run time where it is, without a copy.
fn is_indexable(module: &Module, body: &Body, value: Value) -> bool {
    !value.is_instruction() || (body.op(value) == Op::Load && module.space(body, body.operand(value, 0)).is_read_only())
}
