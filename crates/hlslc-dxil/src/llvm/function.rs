//! Function bodies: instructions in one array, with their operands in another.

use super::{DebugLocation, MetadataId, TypeId, Value, ValueKind};

/// A basic block's label. It can be jumped to before the block is placed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block(u32);

impl Block {
    pub const ENTRY: Self = Self(0);

    /// The label as an instruction's operand.
    pub fn operand(self) -> Value {
        Value(self.0)
    }
}

coded! {
    /// Floats share the signed operators.
    BinaryOperator { Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor }
}

coded! {
    CastOperator {
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
    }
}

coded! {
    /// Those below 32 compare floats.
    Predicate {
        False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, FloatUgt, FloatUge, FloatUlt, FloatUle, Une, True,
        Eq = 32, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
    }
}

coded! {
    AtomicOperator { Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin }
}

/// What an instruction does. Each comment lists its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InstructionKind {
    /// Left, right.
    Binary {
        operator: BinaryOperator,
        fast: bool,
    },
    /// Left, right.
    Compare {
        predicate: Predicate,
        fast: bool,
    },
    /// Value.
    Cast(CastOperator),
    /// Condition, value if true, value if false.
    Select,
    /// Aggregate.
    ExtractValue(u8),
    /// Aggregate, value. Only DXC writes this and the next.
    InsertValue(u8),
    /// Two vectors, mask.
    Shuffle,
    /// Vector, index.
    ExtractElement,
    /// Vector, element, index.
    InsertElement,
    /// Function, arguments.
    Call,
    /// Pairs of a value and a block.
    Phi,
    /// The constant 1.
    Alloca {
        alignment: u8,
    },
    /// Pointer, indices.
    ElementPointer {
        in_bounds: bool,
    },
    /// Pointer.
    Load {
        alignment: u8,
    },
    /// Pointer, value.
    Store {
        alignment: u8,
    },
    /// Pointer, value.
    Atomic(AtomicOperator),
    /// Pointer, expected value, new value.
    CompareExchange,
    /// Block; or block if true, block if false, condition.
    Branch,
    /// Selector, default block, then pairs of a constant and a block.
    Switch,
    /// A value or nothing.
    Return,
    Unreachable,
}

impl InstructionKind {
    pub fn ends_block(self) -> bool {
        matches!(self, Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub kind: InstructionKind,
    pub ty: TypeId,
    first_operand: u32,
    operand_count: u32,
}

/// The kinds of metadata that an instruction can carry. LLVM's own kinds take the numbers below 16.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Attachment {
    Precise = 16,
    ControlFlowHints,
    Loop,
    NonUniform,
}

impl Attachment {
    pub const ALL: [Self; 4] = [Self::Precise, Self::ControlFlowHints, Self::Loop, Self::NonUniform];

    pub fn name(self) -> &'static str {
        match self {
            Self::Precise => "dx.precise",
            Self::ControlFlowHints => "dx.controlflow.hints",
            Self::Loop => "llvm.loop",
            Self::NonUniform => "dx.nonuniform",
        }
    }
}

/// A function's code. Blocks lie one after another, each after its dominators.
pub struct Body {
    pub parameters: Vec<TypeId>,
    pub instructions: Vec<Instruction>,
    /// By instruction position, in rising order.
    pub attachments: Vec<(u32, Attachment, MetadataId)>,
    /// By instruction position. Empty without debug information.
    pub locations: Vec<Option<DebugLocation>>,
    operands: Vec<Value>,
    /// Each label's position among the placed blocks.
    positions: Vec<u32>,
    block_count: u32,
}

impl Body {
    /// An empty body with [`Block::ENTRY`] placed.
    pub fn new(parameters: Vec<TypeId>, expected_instructions: usize) -> Self {
        Self {
            parameters,
            instructions: Vec::with_capacity(expected_instructions),
            attachments: Vec::new(),
            locations: Vec::new(),
            operands: Vec::with_capacity(expected_instructions * 3),
            positions: vec![0],
            block_count: 1,
        }
    }

    pub fn new_block(&mut self) -> Block {
        self.positions.push(u32::MAX);
        Block(self.positions.len() as u32 - 1)
    }

    /// Starts `block` here. The block before it must have ended.
    pub fn place(&mut self, block: Block) {
        self.positions[block.0 as usize] = self.block_count;
        self.block_count += 1;
    }

    /// Makes `label` another name for a block that is placed.
    pub fn alias(&mut self, label: Block, block: Block) {
        self.positions[label.0 as usize] = self.positions[block.0 as usize];
    }

    pub fn block_count(&self) -> u32 {
        self.block_count
    }

    /// The position of the block that an operand names.
    pub fn position(&self, label: Value) -> u32 {
        self.positions[label.0 as usize]
    }

    pub fn push(&mut self, kind: InstructionKind, ty: TypeId, operands: &[Value]) -> Value {
        let first_operand = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.instructions.push(Instruction { kind, ty, first_operand, operand_count: operands.len() as u32 });
        Value::new(ValueKind::Instruction, self.instructions.len() - 1)
    }

    /// Gives an instruction new operands, such as a phi whose loop has now been written.
    pub fn set_operands(&mut self, instruction: Value, operands: &[Value]) {
        let instruction = &mut self.instructions[instruction.index()];
        instruction.first_operand = self.operands.len() as u32;
        instruction.operand_count = operands.len() as u32;
        self.operands.extend_from_slice(operands);
    }

    pub fn attach(&mut self, instruction: Value, kind: Attachment, node: MetadataId) {
        let position = instruction.index() as u32;
        let at = self.attachments.partition_point(|attachment| attachment.0 <= position);
        self.attachments.insert(at, (position, kind, node));
    }

    pub fn operands(&self, instruction: &Instruction) -> &[Value] {
        &self.operands[instruction.first_operand as usize..][..instruction.operand_count as usize]
    }

    /// The operands that are values and not blocks.
    pub fn value_operands<'a>(&'a self, instruction: &Instruction) -> impl Iterator<Item = Value> + use<'a> {
        let operands = self.operands(instruction);
        let (values, step) = match instruction.kind {
            InstructionKind::Branch => (&operands[operands.len().min(2)..], 1),
            InstructionKind::Switch | InstructionKind::Phi => (operands, 2),
            _ => (operands, 1),
        };
        values.iter().step_by(step).copied()
    }

    /// The positions of the blocks that an instruction can jump to.
    pub fn successors<'a>(&'a self, instruction: &Instruction) -> impl Iterator<Item = u32> + use<'a> {
        let operands = self.operands(instruction);
        let (labels, step) = match instruction.kind {
            InstructionKind::Branch => (&operands[..operands.len().min(2)], 1),
            InstructionKind::Switch => (&operands[1..], 2),
            _ => (&[][..], 1),
        };
        labels.iter().step_by(step).map(|label| self.position(*label))
    }
}
