//! A SPIR-V module as words: its sections, and the ids of what may be declared only once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, Op};

/// The result of an instruction. Ids count up from 1 in the order in which they are asked for.
pub type Id = u32;
pub const NO_ID: Id = 0;

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 12]>;

/// The tool that wrote the module; 0 is for those without a registered number.
const GENERATOR: u32 = 0;

/// A run of instructions.
#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// An instruction had more words than its header can count.
    pub has_overflowed: bool,
}

impl Section {
    #[inline]
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op as u32, &[], operands);
    }

    /// Appends an instruction whose operands are `first` and then `rest`.
    #[inline]
    pub fn push_parts(&mut self, opcode: u32, first: &[u32], rest: &[u32]) {
        let count = 1 + first.len() + rest.len();
        self.has_overflowed |= count > u16::MAX.into();
        self.words.reserve(count);
        self.words.push((count as u32) << 16 | opcode & 0xffff);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    /// Appends an instruction whose last operand is a string.
    pub fn push_text(&mut self, op: Op, first: &[u32], text: &str) {
        self.push_parts(op as u32, first, &string_words(text));
    }

    /// Moves the instructions of another section to the end of this one.
    pub fn append(&mut self, other: &mut Section) {
        self.words.append(&mut other.words);
        self.has_overflowed |= other.has_overflowed;
    }
}

pub fn string_words(text: &str) -> Words {
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    whole.iter().chain([&last]).map(|bytes| u32::from_le_bytes(*bytes)).collect()
}

#[derive(Default)]
pub struct Writer {
    last_id: Id,
    /// Capabilities and extensions.
    pub requirements: Section,
    pub imports: Section,
    pub memory_model: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub sources: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types, constants and variables.
    pub globals: Section,
    pub functions: Section,
    unique: FxHashMap<SmallVec<[u32; 6]>, Id>,
}

impl Writer {
    #[inline]
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// The id that stands for `key`, and whether it is new.
    pub fn id_for(&mut self, key: SmallVec<[u32; 6]>) -> (Id, bool) {
        let next = self.last_id + 1;
        let id = *self.unique.entry(key).or_insert(next);
        self.last_id = self.last_id.max(id);
        (id, id == next)
    }

    /// Declares a type, unless it has been declared.
    pub fn unique_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let (id, is_new) = self.id_for([op as u32].iter().chain(operands).copied().collect());
        if is_new {
            self.globals.push_parts(op as u32, &[id], operands);
        }
        id
    }

    /// Declares a constant, unless it has been declared.
    pub fn unique_constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.id_for([op as u32, ty].iter().chain(operands).copied().collect());
        if is_new {
            self.globals.push_parts(op as u32, &[ty, id], operands);
        }
        id
    }

    /// The id of an `OpString`.
    pub fn string(&mut self, text: &str) -> Id {
        self.unique_text(Op::String, text, |writer| &mut writer.sources)
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, name: &str) -> Id {
        self.unique_text(Op::ExtInstImport, name, |writer| &mut writer.imports)
    }

    fn unique_text(&mut self, op: Op, text: &str, section: fn(&mut Writer) -> &mut Section) -> Id {
        let (id, is_new) = self.id_for([op as u32].into_iter().chain(string_words(text)).collect());
        if is_new {
            section(self).push_text(op, &[id], text);
        }
        id
    }

    pub fn name(&mut self, target: Id, name: &str) {
        if !name.is_empty() {
            self.names.push_text(Op::Name, &[target], name);
        }
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.decorations.push_parts(Op::Decorate as u32, &[target, decoration as u32], operands);
    }

    pub fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.decorations.push_parts(Op::MemberDecorate as u32, &[target, member, decoration as u32], operands);
    }

    /// The module for SPIR-V 1.`minor`; none if an instruction was too long.
    pub fn finish(self, minor: u32) -> Option<Vec<u8>> {
        let header = [spirv::MAGIC_NUMBER, 1 << 16 | minor << 8, GENERATOR, self.last_id + 1, 0];
        let sections = [
            self.requirements,
            self.imports,
            self.memory_model,
            self.entry_points,
            self.modes,
            self.sources,
            self.names,
            self.decorations,
            self.globals,
            self.functions,
        ];
        let count = header.len() + sections.iter().map(|section| section.words.len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(count);
        for words in [&header[..]].into_iter().chain(sections.iter().map(|section| &section.words[..])) {
            bytes.extend(words.iter().map(|word| word.to_le_bytes()));
        }
        sections.iter().all(|section| !section.has_overflowed).then(|| bytes.into_flattened())
    }
}
