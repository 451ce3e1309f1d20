//! SPIR-V that the source spells out, and the other intrinsics of the `vk` namespace.

use hlslc_ir::{ConstantKind, Value};
use hlslc_lang::{Annotations, InlineDecoration, InlineOperand, Operation, Scalar, Type};
use spirv::{Capability, ExecutionMode, Op};

use super::Emitter;
use super::types::Layout;
use super::values::literal_words;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words, string_words};

impl Emitter<'_> {
    pub(super) fn inline_operation(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        Some(match operation {
            Operation::Inline(index) => self.inline_instruction(index, ty, operands),
            Operation::Printf => self.non_semantic("NonSemantic.DebugPrintf", operands, ty),
            Operation::DebugBreak => self.non_semantic("NonSemantic.DebugBreak", &[], ty),
            Operation::ReadClock => {
                self.require(Capability::ShaderClockKHR);
                if !operands[0].is_constant() {
                    return Some(self.error(Message::NotConstant("the scope of a clock")));
                }
                let scope = self.id_as(operands[0], Scalar::U32);
                self.emit(Op::ReadClockKHR, ty, &[scope])
            }
            Operation::ExecutionMode | Operation::ExecutionModeId => {
                let by_id = operation == Operation::ExecutionModeId;
                let mut words = self.literal(operands[0]);
                match ExecutionMode::from_u32(words[0]) {
                    Some(ExecutionMode::DenormPreserve) => self.require(Capability::DenormPreserve),
                    Some(ExecutionMode::DenormFlushToZero) => self.require(Capability::DenormFlushToZero),
                    _ => {}
                }
                for &operand in &operands[1..] {
                    words.extend(if by_id { Words::from_elem(self.id(operand), 1) } else { self.literal(operand) });
                }
                self.entry.add_mode(if by_id { Op::ExecutionModeId } else { Op::ExecutionMode }, words);
                NO_ID
            }
            _ => return None,
        })
    }

    /// Writes the first instruction of a set that only tools read.
    fn non_semantic(&mut self, set: &str, operands: &[Value], ty: Type) -> Id {
        if self.minor_version() < 6 {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        let mut words = Words::from_slice(&[self.out.import(set), 1]);
        words.extend(self.ids(operands));
        self.emit(Op::ExtInst, Type::VOID, &words);
        if ty == Type::VOID { NO_ID } else { self.undefined(ty) }
    }

    /// A constant as words of the instruction itself.
    fn literal(&mut self, value: Value) -> Words {
        match value.is_constant().then(|| self.module.constants.kind(value)) {
            Some(ConstantKind::Scalar(constant)) => literal_words(constant).into_iter().collect(),
            Some(ConstantKind::String(text)) => string_words(&self.names[text]),
            _ => Words::from_elem(self.error(Message::NotConstant("a literal operand")), 1),
        }
    }

    fn inline_instruction(&mut self, index: u16, ty: Type, operands: &[Value]) -> Id {
        let instruction = &self.module.inline_instructions[usize::from(index)];
        self.require_inline(&instruction.requirements);
        let (mut opcode, mut words) = (instruction.opcode, Words::new());
        if let Some(set) = &instruction.set {
            words.extend([self.out.import(set), opcode]);
            opcode = Op::ExtInst as u32;
        }
        if let Some(capability) = Op::from_u32(opcode).and_then(implied_by_instruction) {
            self.require(capability);
        }
        for (position, &operand) in operands.iter().enumerate() {
            if instruction.literals.checked_shr(position as u32).is_some_and(|bits| bits & 1 != 0) {
                words.extend(self.literal(operand));
            } else if self.body.op(operand).is_place() {
                let pointer = self.pointer(operand);
                words.push(self.address(&pointer));
            } else {
                words.push(self.id(operand));
            }
        }
        if ty == Type::VOID && instruction.set.is_none() {
            self.code.push_parts(opcode, &[], &words);
            return NO_ID;
        }
        let (ty, id) = (self.type_id(ty), self.out.new_id());
        let is_constant = Op::from_u32(opcode).is_some_and(Op::is_constant);
        if is_constant { &mut self.out.globals } else { &mut self.code }.push_parts(opcode, &[ty, id], &words);
        instruction.decorations.iter().for_each(|decoration| self.inline_decoration(id, None, decoration));
        id
    }

    fn inline_operands(&mut self, operands: &[InlineOperand], layout: Option<Layout>) -> Words {
        let mut words = Words::new();
        for operand in operands {
            match operand {
                InlineOperand::Type(ty) => words.push(self.stored_type(*ty, layout)),
                InlineOperand::Constant(constant) => words.push(self.scalar_id(*constant)),
                InlineOperand::Literal(constant) => words.extend(literal_words(*constant)),
                InlineOperand::String(text) => words.extend(string_words(text)),
            }
        }
        words
    }

    pub(super) fn inline_type(&mut self, index: u32, layout: Option<Layout>) -> Id {
        let inline = &self.module.inline_types[index as usize];
        self.require_inline(&inline.requirements);
        let operands = self.inline_operands(&inline.operands, layout);
        if let (Some(op @ (Op::TypeInt | Op::TypeFloat)), Some(&bits)) = (Op::from_u32(inline.opcode), operands.first())
        {
            self.require_width(op == Op::TypeFloat, bits);
        }
        // An array without a stride is the same type as one that the compiler makes.
        let no_stride = (inline.opcode == Op::TypeArray as u32).then_some(0);
        let (id, is_new) =
            self.out.id_for([inline.opcode].into_iter().chain(operands.iter().copied()).chain(no_stride).collect());
        if is_new {
            self.out.globals.push_parts(inline.opcode, &[id], &operands);
        }
        id
    }

    pub(super) fn decorate_inline(&mut self, target: Id, member: Option<u32>, annotations: &Annotations) {
        self.require_inline(&annotations.requirements);
        annotations.decorations.iter().for_each(|decoration| self.inline_decoration(target, member, decoration));
    }

    fn inline_decoration(&mut self, target: Id, member: Option<u32>, decoration: &InlineDecoration) {
        let op = match (decoration.operands.first(), member) {
            (Some(InlineOperand::String(_)), Some(_)) => Op::MemberDecorateString,
            (Some(InlineOperand::String(_)), None) => Op::DecorateString,
            (_, Some(_)) => Op::MemberDecorate,
            (Some(InlineOperand::Constant(_)), None) => Op::DecorateId,
            (_, None) => Op::Decorate,
        };
        if op != Op::Decorate && op != Op::MemberDecorate && self.minor_version() < 4 {
            self.add_extension("SPV_GOOGLE_hlsl_functionality1");
        }
        let first: Words = [target].into_iter().chain(member).chain([decoration.decoration]).collect();
        let operands = self.inline_operands(&decoration.operands, None);
        self.out.decorations.push_parts(op as u32, &first, &operands);
    }
}

/// DXC adds the capabilities of the wave instructions itself, so sources leave them out.
fn implied_by_instruction(op: Op) -> Option<Capability> {
    let families = [
        (Op::GroupNonUniformElect, Op::GroupNonUniformElect, Capability::GroupNonUniform),
        (Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual, Capability::GroupNonUniformVote),
        (Op::GroupNonUniformBroadcast, Op::GroupNonUniformBallotFindMSB, Capability::GroupNonUniformBallot),
        (Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle),
        (Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor, Capability::GroupNonUniformArithmetic),
        (Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap, Capability::GroupNonUniformQuad),
    ];
    families.into_iter().find(|&(first, last, _)| (first..=last).contains(&op)).map(|(.., capability)| capability)
}
