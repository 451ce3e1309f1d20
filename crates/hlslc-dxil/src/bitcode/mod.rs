//! Writes a module as LLVM 3.7 bitcode, and reads one back.

mod body;
mod codes;
mod read;
mod stream;

use crate::llvm::{
    Attachment, Attributes, Constant, Linkage, Metadata, Module, TRIPLE, Type, TypeId, Value, ValueKind,
};
use codes::block;
pub use read::{Extent, read};
use smallvec::SmallVec;
use stream::{FIRST_ABBREVIATION, Field, Stream, signed};

/// Appends `module`'s bitcode to `bytes`, whose length is a multiple of four.
pub fn write(module: &Module, mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend_from_slice(b"BC\xC0\xDE");
    let first_constant = module.globals.len() + module.functions.len();
    let first_local = first_constant + module.constants().len();
    let mut writer = Writer {
        module,
        stream: Stream::new(bytes),
        type_width: module.types.all().len().ilog2() + 1,
        first_ids: [0, module.globals.len(), first_constant, first_local].map(|id| id as u32),
    };
    writer.module_block();
    writer.stream.finish()
}

struct Writer<'a> {
    module: &'a Module,
    stream: Stream,
    /// The bits that hold any type's number.
    type_width: u32,
    /// The number of the first global, function, constant and argument.
    first_ids: [u32; 4],
}

fn linkage_code(linkage: Linkage) -> u32 {
    match linkage {
        Linkage::External => 0,
        Linkage::Internal => 3,
    }
}

fn alignment_code(bytes: u32) -> u32 {
    bytes.checked_ilog2().map_or(0, |log| log + 1)
}

impl Writer<'_> {
    /// The number of any value but an instruction.
    fn id(&self, value: Value) -> u32 {
        self.first_ids[value.kind() as usize] + value.index() as u32
    }

    fn module_block(&mut self) {
        let module = self.module;
        let open = self.stream.enter(block::MODULE, 3);
        // Version 1 has relative value numbers.
        self.stream.record(codes::module::VERSION, &[1u32]);
        self.block_info();
        let (groups, positions) = module.attribute_groups();
        self.attributes(&groups);
        self.types();
        self.stream.record(codes::module::TRIPLE, TRIPLE.as_bytes());
        self.stream.record(codes::module::DATA_LAYOUT, module.data_layout().as_bytes());
        self.declarations(&positions);
        self.constants();
        self.metadata();
        self.attachment_kinds();
        self.symbols();
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            self.body(body);
        }
        self.stream.leave(open);
    }

    fn block_info(&mut self) {
        let open = self.stream.enter(block::INFO, 2);
        self.stream.record(codes::info::SET_BLOCK, &[block::FUNCTION]);
        self.define_instruction_abbreviations();
        self.stream.leave(open);
    }

    fn attributes(&mut self, groups: &[&Attributes]) {
        use codes::attribute::*;
        if groups.is_empty() {
            return;
        }
        let open = self.stream.enter(block::ATTRIBUTE_GROUPS, 3);
        for (id, group) in (1u32..).zip(groups) {
            let mut record: SmallVec<[u32; 16]> = SmallVec::from_slice(&[id, OF_FUNCTION]);
            record.extend(group.flags.iter().flat_map(|flag| [FLAG, flag.bits().trailing_zeros()]));
            for (key, value) in &group.strings {
                record.push(if value.is_empty() { KEY } else { KEY_AND_VALUE });
                for text in [key, value].into_iter().filter(|text| !text.is_empty()) {
                    record.extend(text.bytes().chain([0]).map(u32::from));
                }
            }
            self.stream.record(GROUP, &record);
        }
        self.stream.leave(open);
        let open = self.stream.enter(block::ATTRIBUTE_LISTS, 3);
        for id in 1..=groups.len() as u32 {
            self.stream.record(LIST, &[id]);
        }
        self.stream.leave(open);
    }

    fn types(&mut self) {
        use codes::ty::*;
        const NONE: &[u32] = &[];
        let stream = &mut self.stream;
        let open = stream.enter(block::TYPES, 4);
        stream.define_abbreviation(&[Field::Literal(STRUCT_NAME), Field::Array, Field::Fixed(8)]);
        stream.record(COUNT, &[self.module.types.all().len() as u32]);
        for ty in self.module.types.all() {
            match ty {
                Type::Void => stream.record(VOID, NONE),
                Type::Half => stream.record(HALF, NONE),
                Type::Float => stream.record(FLOAT, NONE),
                Type::Double => stream.record(DOUBLE, NONE),
                Type::Metadata => stream.record(METADATA, NONE),
                Type::Integer(width) => stream.record(INTEGER, &[*width]),
                Type::Pointer(pointee, space) => stream.record(POINTER, &[pointee.0, *space as u32]),
                Type::Array(element, count) => stream.record(ARRAY, &[*count, element.0]),
                Type::Vector(element, count) => stream.record(VECTOR, &[*count, element.0]),
                Type::Struct { name, fields } => {
                    if !name.is_empty() {
                        stream.id(FIRST_ABBREVIATION);
                        stream.byte_array(name);
                    }
                    stream.begin_record(if name.is_empty() { LITERAL_STRUCT } else { NAMED_STRUCT }, fields.len() + 1);
                    stream.operand(false); // Not packed.
                    fields.iter().for_each(|field| stream.operand(field.0));
                }
                Type::Function { result, parameters } => {
                    stream.begin_record(FUNCTION, parameters.len() + 2);
                    stream.operand(false); // Not variadic.
                    [result].into_iter().chain(parameters).for_each(|ty| stream.operand(ty.0));
                }
            }
        }
        stream.leave(open);
    }

    fn declarations(&mut self, attribute_groups: &[Option<usize>]) {
        const HAS_CONTENT_TYPE: u32 = 2;
        for global in &self.module.globals {
            let kind = u32::from(global.is_constant) | HAS_CONTENT_TYPE | (global.space as u32) << 2;
            let initializer = global.initializer.map_or(0, |value| self.id(value) + 1);
            let (linkage, alignment) = (linkage_code(global.linkage), alignment_code(global.alignment));
            let unnamed_address = u32::from(global.linkage == Linkage::Internal);
            let record = [global.content.0, kind, initializer, linkage, alignment, 0, 0, 0, unnamed_address, 0, 0, 0];
            self.stream.record(codes::module::GLOBAL, &record);
        }
        for (function, group) in self.module.functions.iter().zip(attribute_groups) {
            let mut record = [0; 15];
            let is_declaration = function.body.is_none().into();
            let attributes = group.map_or(0, |group| group as u32 + 1);
            record[..5].copy_from_slice(&[
                function.ty.0,
                0,
                is_declaration,
                linkage_code(function.linkage),
                attributes,
            ]);
            self.stream.record(codes::module::FUNCTION, &record);
        }
    }

    fn constants(&mut self) {
        use codes::constant::*;
        const SET_TYPE_ID: u32 = FIRST_ABBREVIATION;
        const INTEGER_ID: u32 = FIRST_ABBREVIATION + 1;
        let module = self.module;
        let open = self.stream.enter(block::CONSTANTS, 4);
        self.stream.define_abbreviation(&[Field::Literal(SET_TYPE), Field::Fixed(self.type_width)]);
        self.stream.define_abbreviation(&[Field::Literal(INTEGER), Field::Vbr(8)]);
        let mut current_type = TypeId::VOID;
        for (ty, constant) in module.constants() {
            if std::mem::replace(&mut current_type, *ty) != *ty {
                self.stream.id(SET_TYPE_ID);
                self.stream.fixed(ty.0, self.type_width);
            }
            match (constant, &module.types[*ty]) {
                (Constant::Undefined, _) => self.stream.begin_record(UNDEFINED, 0),
                (Constant::Zero | Constant::Scalar(0), _) => self.stream.begin_record(NULL, 0),
                (Constant::Scalar(bits), Type::Integer(width)) => {
                    self.stream.id(INTEGER_ID);
                    self.stream.vbr(signed((bits << (64 - width)) as i64 >> (64 - width)), 8);
                }
                (Constant::Scalar(bits), _) => self.stream.record(FLOAT, &[*bits]),
                (Constant::Data(bits), _) => self.stream.record(DATA, bits),
                (Constant::Aggregate(parts), _) => {
                    self.stream.begin_record(AGGREGATE, parts.len());
                    parts.iter().for_each(|part| self.stream.operand(self.id(*part)));
                }
                (Constant::ElementPointer(operands), _) => {
                    self.stream.begin_record(IN_BOUNDS_ELEMENT_POINTER, operands.len() * 2 + 1);
                    self.stream.operand(module.types.pointee(module.type_of(operands[0])).0.0);
                    for operand in operands {
                        self.stream.operand(module.type_of(*operand).0);
                        self.stream.operand(self.id(*operand));
                    }
                }
                (Constant::Cast(operator, value), _) => {
                    let record = [*operator as u32, module.type_of(*value).0, self.id(*value)];
                    self.stream.record(CAST, &record);
                }
            }
        }
        self.stream.leave(open);
    }

    fn metadata(&mut self) {
        use codes::metadata::*;
        const STRING_ID: u32 = FIRST_ABBREVIATION;
        const NAME_ID: u32 = FIRST_ABBREVIATION + 1;
        let module = self.module;
        let open = self.stream.enter(block::METADATA, 3);
        self.stream.define_abbreviation(&[Field::Literal(STRING), Field::Array, Field::Fixed(8)]);
        self.stream.define_abbreviation(&[Field::Literal(NAME), Field::Array, Field::Fixed(8)]);
        for item in &module.metadata.items {
            match item {
                Metadata::String(text) => {
                    self.stream.id(STRING_ID);
                    self.stream.byte_array(text);
                }
                Metadata::Value(value) => self.stream.record(VALUE, &[module.type_of(*value).0, self.id(*value)]),
                Metadata::Debug { code, fields } => self.stream.record(*code, fields),
                Metadata::Node(operands) | Metadata::Distinct(operands) => {
                    let code = if matches!(item, Metadata::Node(_)) { NODE } else { DISTINCT_NODE };
                    self.stream.begin_record(code, operands.len());
                    operands.iter().for_each(|operand| self.stream.operand(operand.0));
                }
            }
        }
        for (name, nodes) in &module.metadata.named {
            self.stream.id(NAME_ID);
            self.stream.byte_array(name);
            self.stream.begin_record(NAMED_NODE, nodes.len());
            nodes.iter().for_each(|node| self.stream.operand(node.0 - 1));
        }
        self.stream.leave(open);
    }

    fn attachment_kinds(&mut self) {
        let open = self.stream.enter(block::METADATA, 3);
        for kind in Attachment::ALL {
            self.stream.begin_record(codes::metadata::KIND, kind.name().len() + 1);
            self.stream.operand(kind as u32);
            kind.name().bytes().for_each(|byte| self.stream.operand(byte));
        }
        self.stream.leave(open);
    }

    fn symbols(&mut self) {
        let module = self.module;
        let open = self.stream.enter(block::SYMBOLS, 4);
        let fields = [Field::Literal(codes::symbol::ENTRY), Field::Vbr(8), Field::Array, Field::Fixed(8)];
        self.stream.define_abbreviation(&fields);
        let globals = module.globals.iter().map(|global| &global.name);
        let functions = module.functions.iter().map(|function| &function.name);
        for (id, name) in (self.first_ids[ValueKind::Global as usize]..).zip(globals.chain(functions)) {
            self.stream.id(FIRST_ABBREVIATION);
            self.stream.vbr(id, 8);
            self.stream.byte_array(name);
        }
        self.stream.leave(open);
    }
}
