//! `IsHelperLane` before shader model 6.6, which has no operation for it: a pixel is a helper if it covers no sample or
//! has been discarded.

use hlslc_ir::Op;
use hlslc_lang::{Operation, Stage, Type};

use super::Emitter;
use crate::llvm::{self, AddressSpace, Predicate, TypeId};
use crate::opcode::Opcode;

impl Emitter<'_, '_> {
    pub(super) fn declare_helper_state(&mut self) {
        let is_needed = || self.body.iter().any(|(_, inst)| inst.op == Op::Do(Operation::IsHelperLane));
        if self.program.options.has_model(6) || self.stage != Some(Stage::Pixel) || !is_needed() {
            return;
        }
        let pointer = self.llvm().types.pointer(TypeId::I32, AddressSpace::Default);
        let (state, zero) = (self.allocate(pointer), self.llvm().i32(0));
        let coverage = self.call_operation(Opcode::Coverage, TypeId::I32, &[]);
        let is_uncovered = self.compare(Predicate::Eq, coverage, zero);
        self.store_through(state, is_uncovered);
        self.helper_state = Some(state);
    }

    pub(super) fn note_discard(&mut self) {
        if let Some(state) = self.helper_state {
            let truth = self.llvm().i32(1);
            self.store_through(state, truth);
        }
    }

    pub(super) fn is_helper_lane(&mut self) -> llvm::Value {
        match self.helper_state {
            Some(state) => self.load_through(state, Type::BOOL),
            None if self.stage.is_some() && !self.program.options.has_model(6) => self.llvm().zero(TypeId::I1),
            None => self.call_operation(Opcode::IsHelperLane, TypeId::I1, &[]),
        }
    }
}
