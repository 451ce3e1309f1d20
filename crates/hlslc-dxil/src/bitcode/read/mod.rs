//! Reads LLVM 3.7 bitcode, ours or DXC's, back into a module.
//!
//! What the module has no place for is dropped: the names of values, the attributes of parameters, no-wrap flags, alias
//! information, and the locations of variables. Damaged input gives nothing.

mod body;
mod constants;
mod stream;

use rustc_hash::FxHashMap;

use super::codes::{self, block};
use crate::llvm::{
    AddressSpace, Attachment, AttributeFlags, Attributes, Function, Global, Linkage, Metadata, MetadataId, Module,
    Type, TypeId, Value, ValueKind,
};
use stream::{Block, Record};

/// How deep types and constants can nest, and how many parts they can have in all when written out.
const MAX_NESTING: u32 = 256;
const MAX_PARTS: u32 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// All but the bodies of functions.
    Declarations,
}

#[derive(Default)]
struct Reader {
    module: Module,
    /// By their numbers in the file, as are the values.
    types: Vec<TypeId>,
    values: Vec<Value>,
    attachments: FxHashMap<u32, Attachment>,
}

pub fn read(bytes: &[u8], extent: Extent) -> Option<Module> {
    let file = stream::read(bytes, (extent == Extent::Declarations).then_some(block::FUNCTION))?;
    let mut reader = Reader::default();
    reader.types(&file)?;
    let (initializers, definitions) = reader.declarations(&file, &attribute_lists(&file)?)?;
    reader.constants(&file)?;
    for (index, id) in initializers.into_iter().enumerate().filter(|(_, id)| *id > 0) {
        reader.module.globals[index].initializer = Some(reader.value(id - 1)?);
    }
    reader.metadata(&file)?;
    for record in file.records_in(block::SYMBOLS) {
        let value = reader.value(record.number(0)?)?;
        match value.kind() {
            ValueKind::Global => reader.module.globals[value.index()].name = record.text(1),
            ValueKind::Function => reader.module.functions[value.index()].name = record.text(1),
            _ => return None,
        }
    }
    for (function, body) in
        definitions.into_iter().zip(file.children(block::FUNCTION)).filter(|_| extent == Extent::Whole)
    {
        reader.module.functions[function].body = Some(reader.body(function, body)?);
    }
    Some(reader.module)
}

/// The function attributes of each list.
fn attribute_lists(file: &Block) -> Option<Vec<Attributes>> {
    use codes::attribute::*;
    let mut groups = FxHashMap::default();
    for record in file.records_in(block::ATTRIBUTE_GROUPS).filter(|record| record.number(1) == Some(OF_FUNCTION)) {
        let (mut attributes, mut words) = (Attributes::default(), record.operands[2..].iter().map(|word| *word as u32));
        while let Some(kind) = words.next() {
            let mut text = || {
                words.by_ref().take_while(|letter| *letter != 0).map(|letter| letter as u8 as char).collect::<String>()
            };
            match kind {
                KEY => attributes.strings.push((text(), String::new())),
                KEY_AND_VALUE => attributes.strings.push((text(), text())),
                FLAG => {
                    attributes.flags |= AttributeFlags::from_bits_truncate(1u32.checked_shl(words.next()?).unwrap_or(0))
                }
                _ => _ = words.nth(1),
            }
        }
        groups.insert(record.operands[0], attributes);
    }
    let list =
        |record: &Record| record.operands.iter().find_map(|group| groups.get(group)).cloned().unwrap_or_default();
    Some(file.records_in(block::ATTRIBUTE_LISTS).map(list).collect())
}

fn linkage(code: u32) -> Linkage {
    const PRIVATE: u32 = 9;
    if code == super::linkage_code(Linkage::Internal) || code == PRIVATE {
        Linkage::Internal
    } else {
        Linkage::External
    }
}

fn alignment(code: u32) -> u32 {
    1u32.checked_shl(code & 0x1f).unwrap_or(0) >> 1
}

impl Reader {
    fn ty(&self, id: u64) -> Option<TypeId> {
        self.types.get(id as usize).copied()
    }

    fn value(&self, id: u32) -> Option<Value> {
        self.values.get(id as usize).copied()
    }

    fn types(&mut self, file: &Block) -> Option<()> {
        use codes::ty::*;
        let mut name = String::new();
        // The depth of each type and the number of its parts, which bound every walk over it.
        let mut weights: FxHashMap<TypeId, (u32, u32)> = FxHashMap::default();
        for record in file.records_in(block::TYPES) {
            let first_part = if record.code == POINTER { 0..1 } else { 1..record.operands.len() };
            let has_parts = matches!(record.code, POINTER | ARRAY | VECTOR | LITERAL_STRUCT | NAMED_STRUCT | FUNCTION);
            let parts = if has_parts { record.operands.get(first_part)? } else { &[] };
            let parts: Vec<_> = parts.iter().map(|id| self.ty(*id)).collect::<Option<_>>()?;
            let types = &mut self.module.types;
            let ty = match record.code {
                COUNT => continue,
                STRUCT_NAME => {
                    name = record.text(0);
                    continue;
                }
                VOID => TypeId::VOID,
                HALF => TypeId::F16,
                FLOAT => TypeId::F32,
                DOUBLE => TypeId::F64,
                INTEGER => types.integer(record.number(0).filter(|width| (1..=64).contains(width))? as u8),
                POINTER => types.pointer(parts[0], AddressSpace::from_code(record.number(1).unwrap_or(0))?),
                ARRAY => types.array(*parts.first()?, record.number(0)?),
                VECTOR => types.vector(*parts.first()?, record.number(0)?),
                LITERAL_STRUCT | NAMED_STRUCT | OPAQUE => types.structure(&std::mem::take(&mut name), &parts),
                FUNCTION => types.function(*parts.first()?, &parts[1..]),
                _ => types.metadata(),
            };
            let of_parts = parts.iter().filter_map(|part| weights.get(part));
            let weight =
                of_parts.fold((1, 1u32), |(depth, size), part| (depth.max(part.0 + 1), size.saturating_add(part.1)));
            weights.insert(ty, Some(weight).filter(|(depth, size)| *depth < MAX_NESTING && *size < MAX_PARTS)?);
            self.types.push(ty);
        }
        Some(())
    }

    /// Gives each global's initialiser, and the positions of the functions that have bodies.
    fn declarations(&mut self, file: &Block, attributes: &[Attributes]) -> Option<(Vec<u32>, Vec<usize>)> {
        let (mut initializers, mut definitions) = (Vec::new(), Vec::new());
        for record in &file.records {
            let value = match record.code {
                codes::module::DATA_LAYOUT => {
                    self.module.native_16bit = record.text(0).contains("-f16:16");
                    continue;
                }
                codes::module::GLOBAL => {
                    let &[content, kind, initializer, linkage_code, alignment_code, ..] = &record.operands[..] else {
                        return None;
                    };
                    initializers.push(initializer as u32);
                    self.module.add_global(Global {
                        name: String::new(),
                        content: self.ty(content)?,
                        space: AddressSpace::from_code(kind as u32 >> 2)?,
                        linkage: linkage(linkage_code as u32),
                        is_constant: kind & 1 != 0,
                        initializer: None,
                        alignment: alignment(alignment_code as u32),
                    })
                }
                codes::module::FUNCTION => {
                    let &[ty, _, is_declaration, linkage_code, list, ..] = &record.operands[..] else { return None };
                    definitions.extend((is_declaration == 0).then_some(self.module.functions.len()));
                    let ty = self.ty(ty).filter(|ty| matches!(self.module.types[*ty], Type::Function { .. }))?;
                    let attributes = attributes.get((list as usize).wrapping_sub(1)).cloned().unwrap_or_default();
                    self.module.add_function(Function {
                        name: String::new(),
                        ty,
                        linkage: linkage(linkage_code as u32),
                        attributes,
                        body: None,
                    })
                }
                _ => continue,
            };
            self.values.push(value);
        }
        Some((initializers, definitions))
    }

    fn metadata(&mut self, file: &Block) -> Option<()> {
        use codes::metadata::*;
        let mut name = String::new();
        for record in file.records_in(block::METADATA) {
            let numbers = || record.operands.iter().map(|operand| *operand as u32);
            let item = match record.code {
                STRING => Metadata::String(record.text(0).into()),
                VALUE => Metadata::Value(self.value(record.number(1)?)?),
                NODE => Metadata::Node(numbers().map(MetadataId).collect()),
                DISTINCT_NODE => Metadata::Distinct(numbers().map(MetadataId).collect()),
                NAME => {
                    name = record.text(0);
                    continue;
                }
                NAMED_NODE => {
                    let nodes: Vec<_> = numbers().map(|position| MetadataId(position.saturating_add(1))).collect();
                    self.module.name_metadata(std::mem::take(&mut name), &nodes);
                    continue;
                }
                KIND => {
                    let kind = Attachment::ALL.into_iter().find(|kind| kind.name() == record.text(1));
                    self.attachments.extend(record.number(0).zip(kind));
                    continue;
                }
                code => Metadata::Debug { code, fields: numbers().collect() },
            };
            self.module.metadata.items.push(item);
        }
        Some(())
    }
}
