//! A module as text, with the names and the layout that `spirv-dis` gives.

use std::fmt::Write;

use rspirv::binary::{Consumer, Disassemble, ParseAction, ParseState};
use rspirv::dr::{Block, Function, Instruction, Module, ModuleHeader, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

/// The column at which opcodes start.
const INDENT: usize = 15;

/// Keeps the instructions in order, and sorts them only as far as printing needs. The library's own loader refuses
/// debug information outside functions.
struct Loader(Module);

impl Consumer for Loader {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.0.header = Some(header);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        let module = &mut self.0;
        match (instruction.class.opcode, module.functions.last_mut()) {
            (Op::Function, _) => module.functions.push(Function {
                def: Some(instruction),
                blocks: vec![Block::new()],
                ..Function::new()
            }),
            (_, Some(function)) => function.blocks[0].instructions.push(instruction),
            (Op::Capability | Op::Extension, None) => module.capabilities.push(instruction),
            (Op::ExtInstImport, None) => module.ext_inst_imports.push(instruction),
            (_, None) => module.types_global_values.push(instruction),
        }
        ParseAction::Continue
    }
}

pub fn parse(object: &[u8]) -> Result<Module, ParseState> {
    let mut loader = Loader(Module::new());
    rspirv::binary::parse_bytes(object, &mut loader).map(|()| loader.0)
}

/// Fails if inline SPIR-V holds an instruction that is not in the grammar.
pub fn listing(object: &[u8]) -> Result<String, String> {
    let module = parse(object).map_err(|error| format!("cannot list the module: {error}"))?;
    let names = friendly_names(&module);
    let mut text = String::new();
    for line in module.disassemble().lines() {
        if line.starts_with(';') {
            _ = writeln!(text, "{}", if line.starts_with("; Generator") { "; Generator: hlslc" } else { line });
            continue;
        }
        // Ids stand before the first string and after the last.
        let (before, rest) = line.split_at(line.find('"').unwrap_or(line.len()));
        let (quoted, after) = rest.split_at(rest.rfind('"').map_or(0, |last| last + 1));
        let rename = |word: &str| match word.strip_prefix('%').and_then(|id| names.get(&id.parse().ok()?)) {
            Some(name) => format!("%{name}"),
            None => word.to_owned(),
        };
        let mut words: Vec<_> = before.split_whitespace().map(rename).collect();
        words.extend((!quoted.is_empty()).then(|| quoted.to_owned()));
        words.extend(after.split_whitespace().map(rename));
        let result_width = if line.starts_with('%') { words[0].len() + " = ".len() } else { 0 };
        _ = writeln!(text, "{:1$}{2}", "", INDENT.saturating_sub(result_width), words.join(" "));
    }
    Ok(text)
}

fn friendly_names(module: &Module) -> FxHashMap<u32, String> {
    let (mut names, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for instruction in &module.types_global_values {
        let Some((id, name)) = suggestion(instruction, &names).filter(|(id, _)| !names.contains_key(id)) else {
            continue;
        };
        let mut name = name.replace('-', "n").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        names.insert(id, name);
    }
    names
}

fn suggestion(instruction: &Instruction, names: &FxHashMap<u32, String>) -> Option<(u32, String)> {
    use Operand::*;
    let of = |id: &u32| names.get(id).cloned().unwrap_or_else(|| id.to_string());
    let name = match (instruction.class.opcode, &instruction.operands[..]) {
        (Op::Name, [IdRef(id), LiteralString(name)]) => return Some((*id, name.clone())),
        (Op::Decorate, [IdRef(id), _, BuiltIn(built_in)]) => return Some((*id, format!("gl_{built_in:?}"))),
        (Op::TypeVoid, _) => "void".to_owned(),
        (Op::TypeBool, _) => "bool".to_owned(),
        (Op::ConstantTrue, _) => "true".to_owned(),
        (Op::ConstantFalse, _) => "false".to_owned(),
        (Op::TypeInt, [LiteralBit32(bits), LiteralBit32(is_signed)]) => {
            let width = ["char", "short", "int", "long"].get((bits.checked_ilog2()? as usize).wrapping_sub(3))?;
            format!("{}{width}", if *is_signed == 0 { "u" } else { "" })
        }
        (Op::TypeFloat, [LiteralBit32(bits)]) => {
            (*["half", "float", "double"].get((bits.checked_ilog2()? as usize).wrapping_sub(4))?).to_owned()
        }
        (Op::TypeVector, [IdRef(element), LiteralBit32(count)]) => format!("v{count}{}", of(element)),
        (Op::TypeMatrix, [IdRef(column), LiteralBit32(count)]) => format!("mat{count}{}", of(column)),
        (Op::TypeArray, [IdRef(element), IdRef(length)]) => format!("_arr_{}_{}", of(element), of(length)),
        (Op::TypeRuntimeArray, [IdRef(element)]) => format!("_runtimearr_{}", of(element)),
        (Op::TypePointer, [StorageClass(class), IdRef(pointee)]) => format!("_ptr_{class:?}_{}", of(pointee)),
        (Op::Constant, [LiteralBit32(bits)]) => match of(&instruction.result_type?).as_str() {
            "float" => format!("float_{:?}", f32::from_bits(*bits)).trim_end_matches(".0").to_owned(),
            "int" => format!("int_{}", bits.cast_signed()),
            "uint" => format!("uint_{bits}"),
            _ => return None,
        },
        _ => return None,
    };
    Some((instruction.result_id?, name))
}
