//! Reads a function's instructions.

use smallvec::{SmallVec, smallvec};

use super::constants::from_signed;
use super::stream::{Block, Record};
use super::{Reader, alignment};
use crate::bitcode::codes::{block, instruction::*};
use crate::llvm::{
    self, AddressSpace, AtomicOperator, BinaryOperator, Body, CastOperator, DebugLocation, InstructionKind as Kind,
    MetadataId, Predicate, Type, TypeId, Value, ValueKind,
};

/// An operand before all values are known.
#[derive(Clone, Copy)]
enum Operand {
    /// The value's number in the file.
    Value(u32),
    Block(u32),
}

type Operands = SmallVec<[Operand; 8]>;

/// The operands of one record, taken in turn.
struct Cursor<'a> {
    reader: &'a Reader,
    body: &'a Body,
    words: &'a [u64],
    operands: Operands,
}

impl Cursor<'_> {
    fn word(&mut self) -> Option<u64> {
        self.words.split_off_first().copied()
    }

    fn ty(&mut self) -> Option<TypeId> {
        self.reader.ty(self.word()?)
    }

    /// Takes a value whose type the record implies.
    fn value(&mut self) -> Option<u32> {
        let id = (self.reader.values.len() as u32).wrapping_sub(self.word()? as u32);
        self.operands.push(Operand::Value(id));
        Some(id)
    }

    /// Takes a value, which is followed by its type if it is defined later.
    fn typed_value(&mut self) -> Option<TypeId> {
        match self.reader.value(self.value()?) {
            Some(value) => Some(self.reader.module.type_in(self.body, value)),
            None => self.ty(),
        }
    }

    fn block(&mut self) -> Option<()> {
        let position = self.word()? as u32;
        self.operands.push(Operand::Block(position));
        Some(())
    }

    fn alignment(&mut self) -> Option<u8> {
        Some(alignment(self.word()? as u32) as u8)
    }

    /// The type of the part that a constant index, or any index into an array, names.
    fn part(&self, aggregate: TypeId, index: Option<u64>) -> Option<TypeId> {
        match &self.reader.module.types[aggregate] {
            Type::Array(element, _) | Type::Vector(element, _) => Some(*element),
            Type::Struct { fields, .. } => fields.get(index? as usize).copied(),
            _ => None,
        }
    }
}

/// A result type that may have yet to be made.
enum Outcome {
    Plain(TypeId),
    Pointer(TypeId, AddressSpace),
    Vector(TypeId, u32),
    WithFlag(TypeId),
}

impl Reader {
    pub(super) fn pointer_parts(&self, ty: TypeId) -> Option<(TypeId, AddressSpace)> {
        matches!(self.module.types[ty], Type::Pointer(..)).then(|| self.module.types.pointee(ty))
    }

    pub(super) fn body(&mut self, function: usize, source: &Block) -> Option<Body> {
        let shared_values = self.values.len();
        let parameters = self.module.types.parameters(self.module.functions[function].ty).to_vec();
        self.values.extend((0..parameters.len()).map(|index| Value::new(ValueKind::Argument, index)));
        self.constants(source)?;
        let mut body = Body::new(parameters, source.records.len());
        // The file's instructions in order; those that describe variables are not kept.
        let mut written: Vec<Option<(Value, Operands)>> = Vec::new();
        let mut location = None;
        for record in &source.records {
            match (record.code, &record.operands[..]) {
                (DECLARE_BLOCKS, _) => {}
                (DEBUG_LOCATION | SAME_DEBUG_LOCATION, words) => {
                    if let &[line, column, scope, inlined_at] = words {
                        let [line, column, scope, inlined_at] =
                            [line, column, scope, inlined_at].map(|word| word as u32);
                        location = Some(DebugLocation {
                            line,
                            column,
                            scope: MetadataId(scope),
                            inlined_at: MetadataId(inlined_at),
                        });
                    }
                    if written.last()?.is_some() {
                        body.locations.resize(body.instructions.len() - 1, None);
                        body.locations.push(location);
                    }
                }
                _ => written.push(self.instruction(&mut body, record)?),
            }
        }
        self.link(&mut body, &written)?;
        for record in source.records_in(block::ATTACHMENTS).filter(|record| record.operands.len() % 2 == 1) {
            for pair in record.operands[1..].chunks_exact(2) {
                if let (Some((instruction, _)), Some(kind)) =
                    (written.get(record.operands[0] as usize)?, self.attachments.get(&(pair[0] as u32)))
                {
                    body.attach(*instruction, *kind, MetadataId((pair[1] as u32).saturating_add(1)));
                }
            }
        }
        self.values.truncate(shared_values);
        Some(body)
    }

    /// Places the blocks, and gives each instruction its operands.
    fn link(&self, body: &mut Body, written: &[Option<(Value, Operands)>]) -> Option<()> {
        body.instructions.last().filter(|last| last.kind.ends_block())?;
        let mut blocks = vec![llvm::Block::ENTRY];
        for _ in 1..body.instructions.iter().filter(|instruction| instruction.kind.ends_block()).count() {
            let block = body.new_block();
            body.place(block);
            blocks.push(block);
        }
        for (instruction, operands) in written.iter().flatten() {
            let operands: SmallVec<[Value; 8]> = operands
                .iter()
                .map(|operand| match *operand {
                    Operand::Value(id) => self.value(id),
                    Operand::Block(position) => blocks.get(position as usize).map(|block| block.operand()),
                })
                .collect::<Option<_>>()?;
            if matches!(body.instructions[instruction.index()].kind, Kind::ElementPointer { .. }) {
                self.pointer_parts(self.module.type_in(body, operands[0]))?;
            }
            body.set_operands(*instruction, &operands);
        }
        Some(())
    }

    fn instruction(&mut self, body: &mut Body, record: &Record) -> Option<Option<(Value, Operands)>> {
        let mut cursor = Cursor { reader: self, body, words: &record.operands, operands: smallvec![] };
        let (kind, outcome) = match record.code {
            CALL => match call(&mut cursor)? {
                Some(result) => (Kind::Call, Outcome::Plain(result)),
                None => return Some(None),
            },
            RETURN | BRANCH | SWITCH | UNREACHABLE => {
                (terminator(record.code, &mut cursor)?, Outcome::Plain(TypeId::VOID))
            }
            ALLOCA | ELEMENT_POINTER | LOAD | STORE | ATOMIC | COMPARE_EXCHANGE => {
                memory_access(record.code, &mut cursor)?
            }
            code => computation(code, &mut cursor)?,
        };
        let (operands, types) = (cursor.operands, &mut self.module.types);
        let ty = match outcome {
            Outcome::Plain(ty) => ty,
            Outcome::Pointer(pointee, space) => types.pointer(pointee, space),
            Outcome::Vector(element, length) => types.vector(element, length),
            Outcome::WithFlag(value) => types.structure("", &[value, TypeId::I1]),
        };
        let value = body.push(kind, ty, &[]);
        self.values.extend((ty != TypeId::VOID).then_some(value));
        Some(Some((value, operands)))
    }
}

/// Gives the result's type, or nothing for a call that only describes a variable.
fn call(cursor: &mut Cursor) -> Option<Option<TypeId>> {
    let module = &cursor.reader.module;
    cursor.word()?;
    if cursor.word()? as u32 & CALL_HAS_TYPE != 0 {
        cursor.word()?;
    }
    let callee = cursor.reader.value(cursor.value()?).filter(|callee| callee.kind() == ValueKind::Function)?;
    let function = &module.functions[callee.index()];
    if function.name.starts_with("llvm.dbg.") {
        return Some(None);
    }
    module.types.parameters(function.ty).iter().try_for_each(|_| cursor.value().map(drop))?;
    Some(Some(module.types.result(function.ty)))
}

fn terminator(code: u32, cursor: &mut Cursor) -> Option<Kind> {
    Some(match code {
        RETURN if cursor.words.is_empty() => Kind::Return,
        RETURN => cursor.typed_value().map(|_| Kind::Return)?,
        BRANCH => {
            cursor.block()?;
            if !cursor.words.is_empty() {
                cursor.block()?;
                cursor.value()?;
            }
            Kind::Branch
        }
        SWITCH => {
            cursor.ty()?;
            cursor.value()?;
            cursor.block()?;
            while let Some(constant) = cursor.word() {
                cursor.operands.push(Operand::Value(constant as u32));
                cursor.block()?;
            }
            Kind::Switch
        }
        _ => Kind::Unreachable,
    })
}

fn memory_access(code: u32, cursor: &mut Cursor) -> Option<(Kind, Outcome)> {
    if code == ALLOCA {
        let (content, _, count) = (cursor.ty()?, cursor.word()?, cursor.word()?);
        cursor.operands.push(Operand::Value(count as u32));
        return Some((
            Kind::Alloca { alignment: cursor.alignment()? },
            Outcome::Pointer(content, AddressSpace::Default),
        ));
    }
    let in_bounds = code == ELEMENT_POINTER && (cursor.word()?, cursor.word()?).0 != 0;
    let (mut pointee, space) = cursor.reader.pointer_parts(cursor.typed_value()?)?;
    Some(match code {
        ELEMENT_POINTER => {
            while !cursor.words.is_empty() {
                cursor.typed_value()?;
                // The first index steps over whole values.
                if let [_, _, .., Operand::Value(index)] = cursor.operands[..] {
                    pointee = cursor.part(
                        pointee,
                        cursor.reader.value(index).and_then(|index| cursor.reader.module.as_scalar(index)),
                    )?;
                }
            }
            (Kind::ElementPointer { in_bounds }, Outcome::Pointer(pointee, space))
        }
        LOAD => (
            cursor.ty().and_then(|_| cursor.alignment()).map(|alignment| Kind::Load { alignment })?,
            Outcome::Plain(pointee),
        ),
        STORE => (
            cursor.typed_value().and_then(|_| cursor.alignment()).map(|alignment| Kind::Store { alignment })?,
            Outcome::Plain(TypeId::VOID),
        ),
        ATOMIC => (
            cursor.value().and_then(|_| AtomicOperator::from_code(cursor.word()?)).map(Kind::Atomic)?,
            Outcome::Plain(pointee),
        ),
        _ => (
            cursor.typed_value().and_then(|_| cursor.value()).map(|_| Kind::CompareExchange)?,
            Outcome::WithFlag(pointee),
        ),
    })
}

fn computation(code: u32, cursor: &mut Cursor) -> Option<(Kind, Outcome)> {
    if code == PHI {
        let ty = cursor.ty()?;
        while let Some(distance) = cursor.word() {
            cursor
                .operands
                .push(Operand::Value((cursor.reader.values.len() as i64).wrapping_sub(from_signed(distance)) as u32));
            cursor.block()?;
        }
        return Some((Kind::Phi, Outcome::Plain(ty)));
    }
    let (first, types) = (cursor.typed_value()?, &cursor.reader.module.types);
    let is_float = first.is_float() || matches!(types[first], Type::Vector(element, _) if element.is_float());
    let like = |shape: TypeId, element| {
        if let Type::Vector(_, length) = types[shape] {
            Outcome::Vector(element, length)
        } else {
            Outcome::Plain(element)
        }
    };
    Some(match code {
        BINARY | COMPARE => {
            let (_, operator, fast) =
                (cursor.value()?, cursor.word()?, cursor.word().is_some_and(|flags| is_float && flags & 1 != 0));
            match code {
                BINARY => {
                    (Kind::Binary { operator: BinaryOperator::from_code(operator)?, fast }, Outcome::Plain(first))
                }
                _ => (Kind::Compare { predicate: Predicate::from_code(operator)?, fast }, like(first, TypeId::I1)),
            }
        }
        CAST => {
            let ty = cursor.ty()?;
            (Kind::Cast(CastOperator::from_code(cursor.word()?)?), Outcome::Plain(ty))
        }
        SELECT => {
            cursor.value()?;
            cursor.typed_value()?;
            cursor.operands.rotate_right(1);
            (Kind::Select, Outcome::Plain(first))
        }
        EXTRACT_VALUE => {
            let index = cursor.word()?;
            (Kind::ExtractValue(index as u8), Outcome::Plain(cursor.part(first, Some(index))?))
        }
        INSERT_VALUE => (
            cursor.typed_value().and_then(|_| cursor.word()).map(|index| Kind::InsertValue(index as u8))?,
            Outcome::Plain(first),
        ),
        EXTRACT_ELEMENT => {
            (cursor.typed_value().map(|_| Kind::ExtractElement)?, Outcome::Plain(cursor.part(first, None)?))
        }
        INSERT_ELEMENT => {
            (cursor.value().and_then(|_| cursor.typed_value()).map(|_| Kind::InsertElement)?, Outcome::Plain(first))
        }
        SHUFFLE => (Kind::Shuffle, like(cursor.value().and_then(|_| cursor.typed_value())?, cursor.part(first, None)?)),
        _ => return None,
    })
}
