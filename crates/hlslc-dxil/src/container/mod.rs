//! The DXBC container and the parts that it holds.

mod hash;
mod pipeline_state;
mod read;
mod runtime_data;
mod signature;

use hlslc_lang::Profile;
pub use pipeline_state::{CodeFacts, pipeline_state_part};
pub use read::{Parts, is_signed, word};
pub use runtime_data::{FunctionRecord, function_records, runtime_data_part};
pub use signature::{signature_part, system_name_of};

/// A part's four-letter name.
pub type PartName = [u8; 4];

/// Appends little-endian words to a part.
pub trait PutWords {
    fn put(&mut self, words: &[u32]);

    /// Pads with zeros to a whole number of words.
    fn pad(&mut self);
}

impl PutWords for Vec<u8> {
    fn put(&mut self, words: &[u32]) {
        self.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn pad(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

const DIGEST: std::ops::Range<usize> = 4..20;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;
const CONTAINER_VERSION: u32 = 1;

/// A signed container of these parts.
pub fn assemble(parts: &[(PartName, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut offset = HEADER_SIZE + 4 * parts.len();
    let size = offset + parts.iter().map(|(_, data)| PART_HEADER_SIZE + data.as_ref().len()).sum::<usize>();
    let mut bytes = Vec::with_capacity(size);
    bytes.extend_from_slice(b"DXBC");
    bytes.resize(DIGEST.end, 0);
    bytes.put(&[CONTAINER_VERSION, size as u32, parts.len() as u32]);
    for (_, data) in parts {
        bytes.put(&[offset as u32]);
        offset += PART_HEADER_SIZE + data.as_ref().len();
    }
    for (name, data) in parts {
        bytes.extend_from_slice(name);
        bytes.put(&[data.as_ref().len() as u32]);
        bytes.extend_from_slice(data.as_ref());
    }
    let digest = hash::retail_hash(&bytes[DIGEST.end..]);
    bytes[DIGEST].copy_from_slice(&digest);
    bytes
}

/// Parts one after another with no container around them, as in DXC's reflection blob.
pub fn bare_parts<'a>(parts: impl Iterator<Item = &'a (PartName, Vec<u8>)>) -> Vec<u8> {
    parts.flat_map(|(name, data)| [name, &(data.len() as u32).to_le_bytes(), &data[..]].concat()).collect()
}

/// A signed container that holds only a serialised root signature.
pub fn root_signature_container(root_signature: Vec<u8>) -> Vec<u8> {
    assemble(&[(*b"RTS0", root_signature)])
}

/// The bytes before the bitcode in a `DXIL` or `STAT` part.
const PROGRAM_HEADER_SIZE: usize = 24;

/// A `DXIL` or `STAT` part.
pub fn program_part(module: &crate::llvm::Module, profile: Profile) -> Vec<u8> {
    let (shader_kind, minor) = (profile.stage as u32, u32::from(profile.model.0));
    let instructions = module.functions.iter().flat_map(|function| &function.body).map(|body| body.instructions.len());
    let mut part = Vec::with_capacity(2048 + 8 * instructions.sum::<usize>());
    part.resize(PROGRAM_HEADER_SIZE, 0);
    let mut part = crate::bitcode::write(module, part);
    let (words, bitcode_size) = (part.len() as u32 / 4, (part.len() - PROGRAM_HEADER_SIZE) as u32);
    let mut header = Vec::new();
    header.put(&[
        shader_kind << 16 | 6 << 4 | minor,
        words,
        u32::from_le_bytes(*b"DXIL"),
        1 << 8 | minor,
        16,
        bitcode_size,
    ]);
    part[..PROGRAM_HEADER_SIZE].copy_from_slice(&header);
    part
}

/// The `HASH` part for a program part: a flag that says whether the program holds the source, and the hash.
pub fn hash_part(program: &[u8], covers_source: bool) -> Vec<u8> {
    [&u32::from(covers_source).to_le_bytes()[..], &hash::shader_hash(&program[PROGRAM_HEADER_SIZE..])].concat()
}
