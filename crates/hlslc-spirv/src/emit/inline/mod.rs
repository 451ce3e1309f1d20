//! SPIR-V that the source spells out, and the other intrinsics of the `vk` namespace.

mod check;
mod grammar;
mod typing;

use hlslc_ir::{ConstantKind, Value};
use hlslc_lang::{Annotations, InlineDecoration, InlineOperand, Operation, Scalar, Type};
use spirv::{Capability, ExecutionMode, Op};

pub use self::check::Need;
use self::grammar::Defines;
use super::Emitter;
use super::types::Layout;
use super::values::literal_words;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words, string_words};

struct Operand {
    words: Words,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Literal,
    Constant(Type),
    Value(Type),
    /// To a value of the type.
    Pointer(Type),
    /// The id of a type, or of what is decorated.
    Other,
}

impl Kind {
    fn value_type(self) -> Type {
        if let Kind::Constant(ty) | Kind::Value(ty) = self { ty } else { Type::VOID }
    }
}

impl Operand {
    fn word(word: u32, kind: Kind) -> Operand {
        Operand { words: Words::from_elem(word, 1), kind }
    }

    fn literal(words: Words) -> Operand {
        Operand { words, kind: Kind::Literal }
    }
}

fn words_of(operands: &[Operand]) -> Words {
    operands.iter().flat_map(|operand| operand.words.iter().copied()).collect()
}

/// The type that is the same in SPIR-V, where minimum precision is a decoration and a vector has two lanes or more.
fn as_written(ty: Type) -> Type {
    if !ty.is_scalar() && !ty.is_vector() {
        return ty;
    }
    let scalar = match ty.element() {
        Scalar::MinFloat => Scalar::F32,
        Scalar::MinInt => Scalar::I32,
        Scalar::MinUint => Scalar::U32,
        other => other,
    };
    Type::with_lanes(scalar, ty.lanes())
}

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
                self.inline_mode(operation == Operation::ExecutionModeId, operands);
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

    fn operand(&mut self, value: Value, is_literal: bool) -> Operand {
        let ty = as_written(self.type_of(value));
        if is_literal {
            Operand::literal(self.literal(value))
        } else if self.body.op(value).is_place() {
            let pointer = self.pointer(value);
            Operand::word(self.address(&pointer), Kind::Pointer(ty))
        } else {
            Operand::word(self.id(value), if value.is_constant() { Kind::Constant(ty) } else { Kind::Value(ty) })
        }
    }

    fn inline_mode(&mut self, by_id: bool, values: &[Value]) {
        let op = if by_id { Op::ExecutionModeId } else { Op::ExecutionMode };
        let mut operands = vec![Operand::word(NO_ID, Kind::Other)];
        operands
            .extend(values.iter().enumerate().map(|(position, &value)| self.operand(value, position == 0 || !by_id)));
        match ExecutionMode::from_u32(operands[1].words[0]) {
            Some(ExecutionMode::DenormPreserve) => self.require(Capability::DenormPreserve),
            Some(ExecutionMode::DenormFlushToZero) => self.require(Capability::DenormFlushToZero),
            _ => {}
        }
        let name = || format!("execution mode {}", operands[1].words[0]);
        self.check_inline(name, || grammar::check(op as u32, Defines::Nothing, &operands));
        self.entry.add_mode(op, words_of(&operands[1..]));
    }

    fn inline_instruction(&mut self, index: u16, ty: Type, values: &[Value]) -> Id {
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
        let is_literal = |position| instruction.literals.checked_shr(position).is_some_and(|bits| bits & 1 != 0);
        let operands: Vec<_> = values.iter().zip(0..).map(|(&value, at)| self.operand(value, is_literal(at))).collect();
        self.check_instruction(instruction.set.as_deref(), instruction.opcode, as_written(ty), &operands);
        words.extend(words_of(&operands));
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

    fn inline_operand(&mut self, operand: &InlineOperand, layout: Option<Layout>) -> Operand {
        match *operand {
            InlineOperand::Type(ty) => Operand::word(self.stored_type(ty, layout), Kind::Other),
            InlineOperand::Constant(constant) => {
                Operand::word(self.scalar_id(constant), Kind::Constant(Type::scalar(constant.scalar)))
            }
            InlineOperand::Literal(constant) => Operand::literal(literal_words(constant).into_iter().collect()),
            InlineOperand::String(ref text) => Operand::literal(string_words(text)),
        }
    }

    pub(super) fn inline_type(&mut self, index: u32, layout: Option<Layout>) -> Id {
        let inline = &self.module.inline_types[index as usize];
        self.require_inline(&inline.requirements);
        if self.open_inline_types.contains(&index) {
            return self.error(Message::NoVulkanForm("an inline type that is made of itself"));
        }
        self.open_inline_types.push(index);
        let operands: Vec<_> = inline.operands.iter().map(|operand| self.inline_operand(operand, layout)).collect();
        self.open_inline_types.pop();
        let words = words_of(&operands);
        if let (Some(op @ (Op::TypeInt | Op::TypeFloat)), Some(&bits)) = (Op::from_u32(inline.opcode), words.first()) {
            self.require_width(op == Op::TypeFloat, bits);
        }
        // An array without a stride is the same type as one that the compiler makes.
        let no_stride = (inline.opcode == Op::TypeArray as u32).then_some(0);
        let (id, is_new) =
            self.out.id_for([inline.opcode].into_iter().chain(words.iter().copied()).chain(no_stride).collect());
        if is_new {
            self.check_type(inline, layout.is_some(), &operands);
            self.out.globals.push_parts(inline.opcode, &[id], &words);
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
        if let Some(extension) = grammar::extension_of_decoration(decoration.decoration, self.minor_version()) {
            self.add_extension(extension);
        }
        let numbers = Operand::literal(member.into_iter().chain([decoration.decoration]).collect());
        let mut operands = vec![Operand::word(target, Kind::Other), numbers];
        operands.extend(decoration.operands.iter().map(|operand| self.inline_operand(operand, None)));
        let name = || format!("decoration {}", decoration.decoration);
        self.check_inline(name, || grammar::check(op as u32, Defines::Nothing, &operands));
        self.out.decorations.push(op, &words_of(&operands));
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
