//! Finds the parts of a container, ours or DXC's.

use super::{DIGEST, HEADER_SIZE, PART_HEADER_SIZE, PROGRAM_HEADER_SIZE, PartName, hash};

/// The parts of a container, or of a reflection blob, which is parts without a header.
#[derive(Clone, Default)]
pub struct Parts<'a>(pub Vec<(PartName, &'a [u8])>);

/// The `index`th little-endian word.
pub fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word))
}

fn part_at(bytes: &[u8], offset: usize) -> Option<(PartName, &[u8])> {
    let part = bytes.get(offset..)?;
    Some((*part.first_chunk()?, part.get(PART_HEADER_SIZE..)?.get(..word(part, 1)? as usize)?))
}

impl<'a> Parts<'a> {
    /// Gives nothing if the bytes are neither, or are damaged.
    pub fn read(bytes: &'a [u8]) -> Option<Parts<'a>> {
        if bytes.starts_with(b"STAT") {
            let first = part_at(bytes, 0)?;
            return Some(Parts([first].into_iter().chain(part_at(bytes, PART_HEADER_SIZE + first.1.len())).collect()));
        }
        let (size, count) = (word(bytes, 6)?, word(bytes, 7)?);
        let bytes = bytes.get(..size as usize).filter(|bytes| bytes.starts_with(b"DXBC"))?;
        let part = |index| part_at(bytes, word(bytes, HEADER_SIZE / 4 + index as usize)? as usize);
        (0..count).map(part).collect::<Option<_>>().map(Parts)
    }

    pub fn get(&self, name: &PartName) -> Option<&'a [u8]> {
        self.0.iter().find(|(other, _)| other == name).map(|(_, data)| *data)
    }

    /// The bitcode of the first of these parts that is there.
    pub fn bitcode(&self, names: &[&PartName]) -> Option<&'a [u8]> {
        let program = names.iter().find_map(|name| self.get(name))?;
        program.get(PROGRAM_HEADER_SIZE..)?.get(..word(program, 5)? as usize)
    }

    /// A signed container of these parts.
    pub fn assemble(&self) -> Vec<u8> {
        super::assemble(&self.0)
    }
}

/// Whether a container has the digest that Direct3D checks.
pub fn is_signed(container: &[u8]) -> bool {
    container.len() >= HEADER_SIZE && container[DIGEST] == hash::retail_hash(&container[DIGEST.end..])
}
