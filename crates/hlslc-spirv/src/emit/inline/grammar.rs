//! Checks an instruction that the source spells out against SPIR-V's grammar.

use hlslc_lang::Type;
use rspirv::dr::{self, Instruction};
use rspirv::grammar::{self, INSTRUCTION_TABLE, OperandKind, OperandQuantifier, reflect};
use spirv::{Capability, Decoration, Op};

use super::{Kind, Operand};
use crate::listing::parse;
use crate::messages::InlineFault as Fault;
use crate::words::Section;

/// Sets of capabilities, of each of which the module must declare one.
pub type Needs = Vec<Vec<Capability>>;

/// While an instruction is parsed, an id is this plus its operand's position. Few literals look like that.
const ID_MARK: u32 = 0x7a5c_0000;

/// What an instruction defines.
#[derive(Clone, Copy, PartialEq)]
pub enum Defines {
    Nothing,
    Type,
    Value,
}

pub fn name(opcode: u32) -> String {
    INSTRUCTION_TABLE.lookup_opcode(opcode).map_or_else(|| format!("opcode {opcode}"), |it| format!("Op{}", it.opname))
}

pub fn check(opcode: u32, defines: Defines, operands: &[Operand]) -> Result<Needs, Fault> {
    let class = INSTRUCTION_TABLE.lookup_opcode(opcode).ok_or(Fault::Unknown)?;
    let is_result = |kind| matches!(kind, OperandKind::IdResultType | OperandKind::IdResult);
    let results = class.operands.iter().filter(|operand| is_result(operand.kind)).count();
    if results != defines as usize || class.opcode.is_type() != (defines == Defines::Type) {
        return Err(Fault::Result);
    }
    if reflect::is_block_terminator(class.opcode) {
        return Err(Fault::EndsBlock);
    }
    let mut needs = vec![class.capabilities.to_vec()];
    // The forms of these depend on the rest of the module.
    if matches!(class.opcode, Op::Constant | Op::SpecConstant | Op::SpecConstantOp) {
        return Ok(needs);
    }
    let instruction = parse_alone(opcode, results, operands).ok_or(Fault::Operands)?;
    check_ids(&instruction, operands)?;
    // A built-in needs its capability only where it is used.
    let enumerants = instruction.operands.iter().filter(|operand| !matches!(operand, dr::Operand::BuiltIn(_)));
    needs.extend(enumerants.map(dr::Operand::required_capabilities));
    Ok(needs)
}

fn parse_alone(opcode: u32, results: usize, operands: &[Operand]) -> Option<Instruction> {
    let mut words = vec![ID_MARK; results];
    for (position, operand) in operands.iter().enumerate() {
        match operand.kind {
            Kind::Literal => words.extend_from_slice(&operand.words),
            _ => words.push(ID_MARK + position as u32),
        }
    }
    let mut module = Section { words: vec![spirv::MAGIC_NUMBER, 0x1_0600, 0, u32::MAX, 0], has_overflowed: false };
    module.push_parts(opcode, &[], &words);
    let bytes: Vec<u8> = module.words.iter().flat_map(|word| word.to_le_bytes()).collect();
    parse(&bytes).ok()?.all_inst_iter().next().cloned()
}

/// Ids must stand exactly where the grammar has them, and scopes and memory semantics be constants.
fn check_ids(instruction: &Instruction, operands: &[Operand]) -> Result<(), Fault> {
    let mut given = operands.iter().enumerate().filter(|(_, operand)| operand.kind != Kind::Literal);
    for (parsed, id) in instruction.operands.iter().filter_map(|parsed| Some((parsed, parsed.id_ref_any()?))) {
        let is_meant = |&(position, _): &(usize, _)| id == ID_MARK + position as u32;
        let (position, operand) = given.next().filter(is_meant).ok_or(Fault::Operands)?;
        let is_word = matches!(operand.kind, Kind::Constant(Type::I32 | Type::U32));
        if !is_word && !matches!(parsed, dr::Operand::IdRef(_)) {
            return Err(Fault::Operand(position, "a constant 32-bit integer"));
        }
    }
    given.next().map_or(Ok(()), |_| Err(Fault::Operands))
}

/// Checks an instruction of an extended set. Sets that only tools read may hold anything.
pub fn check_extended(set: &str, number: u32, operands: &[Operand]) -> Result<Needs, Fault> {
    if set.starts_with("NonSemantic.") {
        return Ok(Needs::new());
    }
    let class = grammar::ext_inst_table(set).and_then(|table| table.lookup_opcode(number)).ok_or(Fault::Unknown)?;
    let has_fixed_form =
        class.operands.iter().all(|it| (it.kind, it.quantifier) == (OperandKind::IdRef, OperandQuantifier::One));
    let fits = class.operands.len() == operands.len() && operands.iter().all(|operand| operand.kind != Kind::Literal);
    if has_fixed_form && !fits { Err(Fault::Operands) } else { Ok(vec![class.capabilities.to_vec()]) }
}

/// The extension that a decoration needs in SPIR-V 1.`minor_version`, unless it comes with a capability.
pub fn extension_of_decoration(number: u32, minor_version: u32) -> Option<&'static str> {
    use Decoration::*;
    let decoration = Decoration::from_u32(number)?;
    let is_core =
        minor_version >= 4 && matches!(decoration, NoSignedWrap | NoUnsignedWrap | CounterBuffer | UserSemantic);
    let operand = dr::Operand::Decoration(decoration);
    operand.required_extensions().first().copied().filter(|_| !is_core && operand.required_capabilities().is_empty())
}

/// Whether declaring `declared` also declares `wanted`.
pub fn implies(declared: Capability, wanted: Capability) -> bool {
    declared == wanted
        || dr::Operand::Capability(declared).required_capabilities().into_iter().any(|implied| implies(implied, wanted))
}
