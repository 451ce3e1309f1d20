//! Writes a function's instructions, with abbreviations for the commonest.

use super::codes::{self, block, instruction::*};
use super::stream::{FIRST_ABBREVIATION, Field, signed};
use super::{Writer, alignment_code};
use crate::llvm::{Body, Instruction, InstructionKind, TypeId, Value, ValueKind};

const BINARY_ID: u32 = FIRST_ABBREVIATION;
const FAST_BINARY_ID: u32 = FIRST_ABBREVIATION + 1;
const CAST_ID: u32 = FIRST_ABBREVIATION + 2;
const EXTRACT_VALUE_ID: u32 = FIRST_ABBREVIATION + 3;
const CALL_ID: u32 = FIRST_ABBREVIATION + 4;

/// The numbers that bitcode gives to a body's values.
struct Numbering {
    first_ids: [u32; 4],
    instructions: Vec<u32>,
}

impl Numbering {
    #[inline]
    fn absolute(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Instruction => self.instructions[value.index()],
            kind => self.first_ids[kind as usize] + value.index() as u32,
        }
    }
}

impl Writer<'_> {
    /// In the order of the ids above.
    pub(super) fn define_instruction_abbreviations(&mut self) {
        use Field::*;
        let ty = Fixed(self.type_width);
        self.stream.define_abbreviation(&[Literal(BINARY), Vbr(6), Vbr(6), Fixed(4)]);
        self.stream.define_abbreviation(&[Literal(BINARY), Vbr(6), Vbr(6), Fixed(4), Fixed(7)]);
        self.stream.define_abbreviation(&[Literal(CAST), Vbr(6), ty, Fixed(4)]);
        self.stream.define_abbreviation(&[Literal(EXTRACT_VALUE), Vbr(6), Fixed(3)]);
        self.stream.define_abbreviation(&[Literal(CALL), Literal(0), Literal(CALL_HAS_TYPE), ty, Array, Vbr(6)]);
    }

    pub(super) fn body(&mut self, body: &Body) {
        let mut next = self.first_ids[ValueKind::Argument as usize] + body.parameters.len() as u32;
        let number = |instruction: &Instruction| {
            let id = next;
            next += u32::from(instruction.ty != TypeId::VOID);
            id
        };
        let numbering =
            Numbering { first_ids: self.first_ids, instructions: body.instructions.iter().map(number).collect() };
        let open = self.stream.enter(block::FUNCTION, 4);
        self.stream.record(DECLARE_BLOCKS, &[body.block_count()]);
        let (mut locations, mut last) = (body.locations.iter(), None);
        for (instruction, id) in body.instructions.iter().zip(&numbering.instructions) {
            self.instruction(body, instruction, *id, &numbering);
            match locations.next() {
                Some(Some(at)) if last.replace(at) == Some(at) => self.stream.begin_record(SAME_DEBUG_LOCATION, 0),
                Some(Some(at)) => {
                    self.stream.record(DEBUG_LOCATION, &[at.line, at.column, at.scope.0, at.inlined_at.0])
                }
                _ => {}
            }
        }
        self.attachments(body);
        self.stream.leave(open);
    }

    fn instruction(&mut self, body: &Body, instruction: &Instruction, id: u32, numbering: &Numbering) {
        let (module, stream) = (self.module, &mut self.stream);
        let (operands, ty) = (body.operands(instruction), instruction.ty.0);
        let at = |index: usize| id - numbering.absolute(operands[index]);
        let pointee = |pointer: TypeId| module.types.pointee(pointer).0.0;
        match instruction.kind {
            InstructionKind::Binary { operator, fast } => {
                stream.id(if fast { FAST_BINARY_ID } else { BINARY_ID });
                stream.operand(at(0));
                stream.operand(at(1));
                stream.fixed(operator as u32, 4);
                if fast {
                    stream.fixed(FAST, 7);
                }
            }
            InstructionKind::Cast(operator) => {
                stream.id(CAST_ID);
                stream.operand(at(0));
                stream.fixed(ty, self.type_width);
                stream.fixed(operator as u32, 4);
            }
            InstructionKind::ExtractValue(index) => {
                stream.id(EXTRACT_VALUE_ID);
                stream.operand(at(0));
                stream.fixed(index.into(), 3);
            }
            InstructionKind::Call => {
                stream.id(CALL_ID);
                stream.fixed(module.functions[operands[0].index()].ty.0, self.type_width);
                stream.operand(operands.len() as u32);
                (0..operands.len()).for_each(|index| stream.operand(at(index)));
            }
            InstructionKind::Compare { predicate, fast } => {
                stream.record(COMPARE, &[at(0), at(1), predicate as u32, FAST][..3 + usize::from(fast)]);
            }
            InstructionKind::Select => stream.record(SELECT, &[at(1), at(2), at(0)]),
            InstructionKind::InsertValue(index) => stream.record(INSERT_VALUE, &[at(0), at(1), index.into()]),
            InstructionKind::Shuffle => stream.record(SHUFFLE, &[at(0), at(1), at(2)]),
            InstructionKind::ExtractElement => stream.record(EXTRACT_ELEMENT, &[at(0), at(1)]),
            InstructionKind::InsertElement => stream.record(INSERT_ELEMENT, &[at(0), at(1), at(2)]),
            InstructionKind::Phi => {
                stream.begin_record(PHI, operands.len() + 1);
                stream.operand(ty);
                for pair in operands.chunks_exact(2) {
                    stream.operand(signed(i64::from(id) - i64::from(numbering.absolute(pair[0]))));
                    stream.operand(body.position(pair[1]));
                }
            }
            InstructionKind::Alloca { alignment } => {
                let (count, flags) = (numbering.absolute(operands[0]), alignment_code(alignment.into()));
                stream.record(ALLOCA, &[pointee(instruction.ty), TypeId::I32.0, count, flags | ALLOCA_HAS_TYPE]);
            }
            InstructionKind::ElementPointer { in_bounds } => {
                stream.begin_record(ELEMENT_POINTER, operands.len() + 2);
                stream.operand(in_bounds);
                stream.operand(pointee(module.type_in(body, operands[0])));
                (0..operands.len()).for_each(|index| stream.operand(at(index)));
            }
            InstructionKind::Load { alignment } => {
                stream.record(LOAD, &[at(0), ty, alignment_code(alignment.into()), 0]);
            }
            InstructionKind::Store { alignment } => {
                stream.record(STORE, &[at(0), at(1), alignment_code(alignment.into()), 0]);
            }
            InstructionKind::Atomic(operator) => {
                stream.record(ATOMIC, &[at(0), at(1), operator as u32, 0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS]);
            }
            InstructionKind::CompareExchange => {
                let order = SEQUENTIALLY_CONSISTENT;
                stream.record(COMPARE_EXCHANGE, &[at(0), at(1), at(2), 0, order, ACROSS_THREADS, order, 0]);
            }
            InstructionKind::Branch => match *operands {
                [target] => stream.record(BRANCH, &[body.position(target)]),
                _ => stream.record(BRANCH, &[body.position(operands[0]), body.position(operands[1]), at(2)]),
            },
            InstructionKind::Switch => {
                stream.begin_record(SWITCH, operands.len() + 1);
                stream.operand(module.type_in(body, operands[0]).0);
                stream.operand(at(0));
                stream.operand(body.position(operands[1]));
                for pair in operands[2..].chunks_exact(2) {
                    stream.operand(numbering.absolute(pair[0]));
                    stream.operand(body.position(pair[1]));
                }
            }
            InstructionKind::Return if operands.is_empty() => stream.begin_record(RETURN, 0),
            InstructionKind::Return => stream.record(RETURN, &[at(0)]),
            InstructionKind::Unreachable => stream.begin_record(UNREACHABLE, 0),
        }
    }

    fn attachments(&mut self, body: &Body) {
        if body.attachments.is_empty() {
            return;
        }
        let open = self.stream.enter(block::ATTACHMENTS, 3);
        for group in body.attachments.chunk_by(|a, b| a.0 == b.0) {
            self.stream.begin_record(codes::metadata::ATTACHMENT, group.len() * 2 + 1);
            self.stream.operand(group[0].0);
            for (_, kind, node) in group {
                self.stream.operand(*kind as u32);
                self.stream.operand(node.0 - 1);
            }
        }
        self.stream.leave(open);
    }
}
