//! Slots: variables that the builder keeps in SSA form.

use hlslc_lang::Type;
use smallvec::SmallVec;

use crate::{Builder, Value};

/// A variable without an address. It lives until the end of the region in which it was made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Slot(pub(super) u32);

impl Slot {
    /// The slot that was made so many after this one.
    pub fn offset(self, count: u32) -> Slot {
        Slot(self.0 + count)
    }

    /// The slots from this one to the one before `end`.
    pub fn up_to(self, end: Slot) -> impl Iterator<Item = Slot> {
        (self.0..end.0).map(Slot)
    }
}

#[derive(Clone, Copy)]
struct State {
    ty: Type,
    /// [`Value::NONE`] until the first write.
    value: Value,
    /// For visiting each slot once.
    mark: u32,
    /// The slot's column, while jumps are merged.
    column: u32,
    /// Where the trail last noted a write to the slot.
    noted_at: u32,
}

#[derive(Default)]
pub(super) struct Slots {
    states: Vec<State>,
    /// Writes, with the value and `noted_at` that they replaced, for going back to the start of an arm.
    trail: Vec<(Slot, Value, u32)>,
    /// The newest level that can be restored. Only the first write since, to a slot from before, needs a note.
    floor: Level,
    mark: u32,
}

/// How far the slots had come at some point.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    slots: u32,
    trail: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub own: Level,
    outer: Level,
}

/// What the jumps to one marker leave in the slots that changed on their way.
#[derive(Default)]
pub(super) struct Jumps {
    changes: SmallVec<[(Slot, Value); 4]>,
    /// Where each jump's changes end.
    edges: SmallVec<[u32; 4]>,
}

impl Jumps {
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.edges.truncate(length);
        self.changes.truncate(self.edges.last().map_or(0, |&end| end as usize));
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.changes.iter_mut().map(|(_, value)| value)
    }
}

/// The slots that differ at a merge, each with a value for every jump.
pub(super) struct Merge {
    slots: SmallVec<[Slot; 8]>,
    values: SmallVec<[Value; 16]>,
    edges: usize,
}

impl Merge {
    pub fn columns(&self) -> impl Iterator<Item = (Slot, &[Value])> {
        self.slots.iter().copied().zip(self.values.chunks(self.edges.max(1)))
    }
}

impl Slots {
    pub fn clear(&mut self) {
        self.states.clear();
        self.trail.clear();
        self.floor = Level::default();
    }

    /// Starts a level that can be restored, and gives it with the one that it covers.
    pub fn open(&mut self) -> Levels {
        let own = Level { slots: self.states.len() as u32, trail: self.trail.len() };
        Levels { own, outer: std::mem::replace(&mut self.floor, own) }
    }

    /// Writes that were not undone now belong to the outer level, which needs only its first to each slot.
    pub fn close(&mut self, levels: Levels) {
        self.floor = levels.outer;
        let mut kept = levels.own.trail;
        for index in levels.own.trail..self.trail.len() {
            let (slot, _, noted_at) = self.trail[index];
            let is_needed = slot.0 < self.floor.slots && !(self.floor.trail..kept).contains(&(noted_at as usize));
            self.states[slot.0 as usize].noted_at = if is_needed { kept as u32 } else { noted_at };
            self.trail[kept] = self.trail[index];
            kept += usize::from(is_needed);
        }
        self.trail.truncate(kept);
    }

    pub fn ty(&self, slot: Slot) -> Type {
        self.states[slot.0 as usize].ty
    }

    /// Undoes all writes since `level`, and drops the slots that were made since.
    pub fn restore(&mut self, level: Level) {
        for (slot, value, noted_at) in self.trail.drain(level.trail..).rev() {
            let state = &mut self.states[slot.0 as usize];
            (state.value, state.noted_at) = (value, noted_at);
        }
        self.states.truncate(level.slots as usize);
    }

    /// Notes the slots that are older than `level` and were written since.
    pub fn record(&mut self, level: Level, jumps: &mut Jumps) {
        self.mark += 1;
        for &(slot, ..) in &self.trail[level.trail..] {
            let state = &mut self.states[slot.0 as usize];
            if slot.0 < level.slots && std::mem::replace(&mut state.mark, self.mark) != self.mark {
                jumps.changes.push((slot, state.value));
            }
        }
        jumps.edges.push(jumps.changes.len() as u32);
    }

    /// Lines up what the jumps bring. The slots must be back at the level at which the jumps were recorded.
    pub fn merge(&mut self, jumps: &Jumps) -> Merge {
        self.mark += 1;
        let mut merge = Merge { slots: SmallVec::new(), values: SmallVec::new(), edges: jumps.len() };
        let mut start = 0;
        for (edge, &end) in jumps.edges.iter().enumerate() {
            for &(slot, value) in &jumps.changes[std::mem::replace(&mut start, end as usize)..end as usize] {
                let state = &mut self.states[slot.0 as usize];
                if std::mem::replace(&mut state.mark, self.mark) != self.mark {
                    state.column = merge.slots.len() as u32;
                    merge.slots.push(slot);
                    merge.values.extend(std::iter::repeat_n(state.value, merge.edges));
                }
                merge.values[state.column as usize * merge.edges + edge] = value;
            }
        }
        merge
    }
}

impl Builder<'_> {
    /// Makes a slot that holds an undefined value.
    pub fn slot(&mut self, ty: Type) -> Slot {
        let states = &mut self.work.slots.states;
        states.push(State { ty, value: Value::NONE, mark: 0, column: 0, noted_at: u32::MAX });
        Slot(states.len() as u32 - 1)
    }

    /// The slot that will be made next.
    pub fn next_slot(&self) -> Slot {
        Slot(self.work.slots.states.len() as u32)
    }

    #[inline]
    pub fn read(&mut self, slot: Slot) -> Value {
        let State { ty, value, .. } = self.work.slots.states[slot.0 as usize];
        if value.is_none() { self.undefined(ty) } else { value }
    }

    pub fn write(&mut self, slot: Slot, value: Value) {
        let Slots { states, trail, floor, .. } = &mut self.work.slots;
        let state = &mut states[slot.0 as usize];
        let old = std::mem::replace(&mut state.value, value);
        let is_noted = (floor.trail..trail.len()).contains(&(state.noted_at as usize));
        if old != value && slot.0 < floor.slots && !is_noted {
            let noted_at = std::mem::replace(&mut state.noted_at, trail.len() as u32);
            trail.push((slot, old, noted_at));
        }
    }
}
