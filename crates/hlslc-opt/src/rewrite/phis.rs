//! The phis of a source body become slots of the builder, one for each of their leaves.

use hlslc_ir::{Body, Module, Op, Slot, Value, Values};
use hlslc_lang::Type;

use super::{Lanes, Rewriter, Source};

/// Whether a body has a phi that a rewrite would split or drop.
pub fn can_simplify(module: &Module, body: &Body) -> bool {
    body.iter().any(|(value, inst)| {
        matches!(inst.op, Op::Phi) && (module.types.is_aggregate(inst.ty) || is_invariant(body, value))
    })
}

/// Whether a phi at the top of a loop keeps its first value.
pub fn is_invariant(body: &Body, phi: Value) -> bool {
    body.operands(phi).get(1) == Some(&phi)
}

impl Rewriter<'_, '_> {
    fn is_split(&self, ty: Type) -> bool {
        match self.rewriting.lanes {
            _ if !ty.is_numeric() => self.b.module.types.is_aggregate(ty),
            Lanes::Whole => false,
            Lanes::Rows => ty.is_matrix(),
            Lanes::Split => !ty.is_scalar(),
        }
    }

    /// Makes consecutive slots for the phis after a marker, and gives the first.
    pub(super) fn phi_slots(&mut self, source: &Source<'_>, marker: Value) -> Slot {
        let first = self.b.next_slot();
        for phi in source.body.phis(marker).filter(|&phi| !is_invariant(source.body, phi)) {
            self.make_slots(if self.pass.merged_handle(phi).is_some() { Type::U32 } else { source.body[phi].ty });
        }
        first
    }

    fn make_slots(&mut self, ty: Type) {
        if !self.is_split(ty) {
            self.b.slot(ty);
            return;
        }
        for index in 0..self.b.module.types.member_count(ty) {
            self.make_slots(self.b.module.types.member(ty, index));
        }
    }

    pub(super) fn write_phis(&mut self, source: &Source<'_>, marker: Value, mut slot: Slot, edge: usize) {
        for phi in source.body.phis(marker).filter(|&phi| !is_invariant(source.body, phi)) {
            let mut value = self.copy_of(source, source.body.operand(phi, edge));
            if self.pass.merged_handle(phi).is_some() {
                value = if value.is_constant() { self.b.undefined(Type::U32) } else { self.b.body.operand(value, 0) };
            }
            self.write_leaves(&mut slot, value);
        }
    }

    fn write_leaves(&mut self, slot: &mut Slot, value: Value) {
        if self.is_split(self.b.ty(value)) {
            self.b.members(value).into_iter().for_each(|member| self.write_leaves(slot, member));
        } else {
            self.b.write(*slot, value);
            *slot = slot.offset(1);
        }
    }

    pub(super) fn read_phis(&mut self, source: &Source<'_>, marker: Value, mut slot: Slot) {
        for phi in source.body.phis(marker) {
            let ty = source.body[phi].ty;
            let value = match self.pass.merged_handle(phi) {
                _ if is_invariant(source.body, phi) => self.copy_of(source, source.body.operand(phi, 0)),
                Some((op, is_non_uniform)) => {
                    let operands = [self.read_leaves(&mut slot, Type::U32), self.b.bool(is_non_uniform)];
                    self.b.emit(op, ty, &operands)
                }
                None => self.read_leaves(&mut slot, ty),
            };
            self.define(source, phi, value);
        }
    }

    fn read_leaves(&mut self, slot: &mut Slot, ty: Type) -> Value {
        if !self.is_split(ty) {
            return self.b.read(std::mem::replace(slot, slot.offset(1)));
        }
        let members: Values = (0..self.b.module.types.member_count(ty))
            .map(|index| self.read_leaves(slot, self.b.module.types.member(ty, index)))
            .collect();
        self.b.compose(ty, &members)
    }
}
