//! A function's instructions as LLVM 3.7 assembly.

use super::assembly::{Printer, keyword, list};
use crate::llvm::{
    BinaryOperator, Body, Instruction, InstructionKind, MetadataId, Predicate, TypeId, Value, ValueKind,
};
use crate::opcode::Opcode;
use std::fmt::{self, Display, Write, from_fn};

/// Arguments, blocks and values are numbered from one sequence.
struct BodyPrinter<'a> {
    printer: &'a Printer<'a>,
    body: &'a Body,
    value_numbers: Vec<usize>,
    block_numbers: Vec<usize>,
}

pub(super) fn write_body(printer: &Printer, body: &Body, out: &mut String) -> fmt::Result {
    let blocks = || body.instructions.split_inclusive(|instruction| instruction.kind.ends_block());
    let mut this = BodyPrinter { printer, body, value_numbers: Vec::new(), block_numbers: Vec::new() };
    let mut predecessors = vec![Vec::new(); body.block_count() as usize];
    let mut next = body.parameters.len();
    for block in blocks() {
        let label = next;
        this.block_numbers.push(label);
        next += 1;
        for instruction in block {
            this.value_numbers.push(next);
            next += usize::from(instruction.ty != TypeId::VOID);
            body.successors(instruction).for_each(|target| predecessors[target as usize].push(format!("%{label}")));
        }
    }
    writeln!(out, " {{")?;
    let (mut attachments, mut position) = (body.attachments.iter().peekable(), 0);
    for (index, block) in blocks().enumerate() {
        if index > 0 {
            let predecessors = list(predecessors[index].iter().rev());
            writeln!(out, "\n; <label>:{:<40}; preds = {predecessors}", this.block_numbers[index])?;
        }
        for instruction in block {
            out.push_str("  ");
            if instruction.ty != TypeId::VOID {
                write!(out, "%{} = ", this.value_numbers[position])?;
            }
            this.instruction(instruction, out)?;
            while let Some((_, kind, node)) = attachments.next_if(|item| item.0 as usize == position) {
                write!(out, ", !{} {}", kind.name(), printer.metadata(*node))?;
            }
            if let Some(Some(at)) = body.locations.get(position) {
                write!(
                    out,
                    ", !dbg !DILocation(line: {}, column: {}, scope: {}",
                    at.line,
                    at.column,
                    printer.metadata(at.scope)
                )?;
                if at.inlined_at != MetadataId::NULL {
                    write!(out, ", inlinedAt: {}", printer.metadata(at.inlined_at))?;
                }
                write!(out, ") ; line:{} col:{}", at.line, at.column)?;
            }
            if let Some(opcode) = this.opcode(instruction) {
                let names: Vec<_> = opcode.class().parameters().map(|(_, name)| name).collect();
                write!(out, "  ; {}({})", opcode.name(), names.join(","))?;
            }
            writeln!(out)?;
            position += 1;
        }
    }
    writeln!(out, "}}")
}

impl BodyPrinter<'_> {
    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| match value.kind() {
            ValueKind::Argument => write!(f, "%{}", value.index()),
            ValueKind::Instruction => write!(f, "%{}", self.value_numbers[value.index()]),
            _ => self.printer.write_constant(value, f),
        })
    }

    fn typed(&self, value: Value) -> impl Display {
        let ty = self.printer.module.type_in(self.body, value);
        from_fn(move |f| write!(f, "{} {}", self.printer.ty(ty), self.value(value)))
    }

    fn all_typed(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(|value| self.typed(*value)))
    }

    fn block(&self, label: Value) -> usize {
        self.block_numbers[self.body.position(label) as usize]
    }

    fn opcode(&self, instruction: &Instruction) -> Option<Opcode> {
        let module = self.printer.module;
        match *self.body.operands(instruction) {
            [callee, first, ..]
                if instruction.kind == InstructionKind::Call
                    && module.functions[callee.index()].name.starts_with("dx.op.") =>
            {
                Opcode::from_number(module.as_scalar(first)? as u32)
            }
            _ => None,
        }
    }

    fn instruction(&self, instruction: &Instruction, out: &mut String) -> fmt::Result {
        let (module, operands) = (self.printer.module, self.body.operands(instruction));
        let (ty, all) = (self.printer.ty(instruction.ty), self.all_typed(operands));
        let pair = from_fn(|f| write!(f, "{}, {}", self.typed(operands[0]), self.value(operands[1])));
        let pointee = |pointer: TypeId| self.printer.ty(module.types.pointee(pointer).0);
        let fast_word = |fast: bool| if fast { "fast " } else { "" };
        match instruction.kind {
            InstructionKind::Binary { operator, fast } if instruction.ty.is_float() => {
                let signed = matches!(operator, BinaryOperator::SDiv | BinaryOperator::SRem);
                write!(out, "f{} {}{pair}", &keyword(operator)[signed.into()..], fast_word(fast))
            }
            InstructionKind::Binary { operator, .. } => write!(out, "{} {pair}", keyword(operator)),
            InstructionKind::Compare { predicate, fast } => {
                let family = if (predicate as u32) < Predicate::Eq as u32 { 'f' } else { 'i' };
                write!(out, "{family}cmp {}{} {pair}", fast_word(fast), keyword(predicate))
            }
            InstructionKind::Cast(operator) => write!(out, "{} {all} to {ty}", keyword(operator)),
            InstructionKind::Select => write!(out, "select {all}"),
            InstructionKind::ExtractValue(index) => write!(out, "extractvalue {all}, {index}"),
            InstructionKind::InsertValue(index) => write!(out, "insertvalue {all}, {index}"),
            InstructionKind::Shuffle => write!(out, "shufflevector {all}"),
            InstructionKind::ExtractElement => write!(out, "extractelement {all}"),
            InstructionKind::InsertElement => write!(out, "insertelement {all}"),
            InstructionKind::Call => {
                write!(out, "call {ty} {}({})", self.value(operands[0]), self.all_typed(&operands[1..]))
            }
            InstructionKind::Phi => {
                let edge = |pair: &[Value]| format!("[ {}, %{} ]", self.value(pair[0]), self.block(pair[1]));
                write!(out, "phi {ty} {}", list(operands.chunks_exact(2).map(edge)))
            }
            InstructionKind::Alloca { alignment } => {
                write!(out, "alloca {}, align {alignment}", pointee(instruction.ty))
            }
            InstructionKind::ElementPointer { in_bounds } => {
                let content = pointee(module.type_in(self.body, operands[0]));
                write!(out, "getelementptr {}{content}, {all}", if in_bounds { "inbounds " } else { "" })
            }
            InstructionKind::Load { alignment } => write!(out, "load {ty}, {all}, align {alignment}"),
            InstructionKind::Store { alignment } => {
                write!(out, "store {}, {}, align {alignment}", self.typed(operands[1]), self.typed(operands[0]))
            }
            InstructionKind::Atomic(operator) => write!(out, "atomicrmw {} {all} seq_cst", keyword(operator)),
            InstructionKind::CompareExchange => write!(out, "cmpxchg {all} seq_cst seq_cst"),
            InstructionKind::Branch => match *operands {
                [yes, no, condition] => {
                    write!(out, "br {}, label %{}, label %{}", self.typed(condition), self.block(yes), self.block(no))
                }
                _ => write!(out, "br label %{}", self.block(operands[0])),
            },
            InstructionKind::Switch => {
                writeln!(out, "switch {}, label %{} [", self.typed(operands[0]), self.block(operands[1]))?;
                for case in operands[2..].chunks_exact(2) {
                    writeln!(out, "    {}, label %{}", self.typed(case[0]), self.block(case[1]))?;
                }
                write!(out, "  ]")
            }
            InstructionKind::Return if operands.is_empty() => write!(out, "ret void"),
            InstructionKind::Return => write!(out, "ret {all}"),
            InstructionKind::Unreachable => write!(out, "unreachable"),
        }
    }
}
