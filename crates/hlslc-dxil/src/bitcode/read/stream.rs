//! Reads LLVM's bitstream into a tree of blocks and records.

use rustc_hash::FxHashMap;

use crate::bitcode::codes;
use crate::bitcode::stream::{DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, UNABBREVIATED};

/// A module holds functions, which hold their constants.
const MAX_DEPTH: u32 = 4;
const SIX_BIT_LETTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub struct Record {
    pub code: u32,
    pub operands: Vec<u64>,
}

#[derive(Default)]
pub struct Block {
    pub id: u32,
    pub records: Vec<Record>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Array,
    Letter,
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The abbreviations that every block of an id starts with.
    shared: FxHashMap<u32, Vec<Vec<Encoding>>>,
}

impl Block {
    pub fn children(&self, id: u32) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.id == id)
    }

    /// The records of all blocks of an id in this one.
    pub fn records_in(&self, id: u32) -> impl Iterator<Item = &Record> {
        self.children(id).flat_map(|block| &block.records)
    }
}

impl Record {
    pub fn number(&self, index: usize) -> Option<u32> {
        self.operands.get(index).map(|operand| *operand as u32)
    }

    pub fn text(&self, from: usize) -> String {
        let bytes: Vec<_> = self.operands.iter().skip(from).map(|letter| *letter as u8).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The first block of a bitcode file. With `skipped`, the blocks of that id are left out unread.
pub fn read(bytes: &[u8], skipped: Option<u32>) -> Option<Block> {
    let mut reader = Reader { bytes: bytes.strip_prefix(b"BC\xC0\xDE")?, position: 0, shared: FxHashMap::default() };
    (reader.fixed(2)? == ENTER_BLOCK.into()).then(|| reader.block(0, skipped))?
}

impl Reader<'_> {
    fn fixed(&mut self, width: u32) -> Option<u64> {
        let (first, end) = (self.position / 8, (self.position + width as usize).div_ceil(8));
        let window = self.bytes.get(first..end)?.iter().rev().fold(0, |window, byte| window << 8 | u64::from(*byte));
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position += width as usize;
        Some(value)
    }

    fn vbr(&mut self, width: u32) -> Option<u64> {
        let (more, mut value, mut shift) = (1 << (width - 1), 0, 0);
        loop {
            let piece = self.fixed(width)?;
            value |= (piece & (more - 1)).checked_shl(shift)?;
            if piece & more == 0 {
                return Some(value);
            }
            shift += width - 1;
        }
    }

    /// A count of things that each take at least a bit.
    fn count(&mut self, width: u32) -> Option<u64> {
        self.vbr(width).filter(|count| *count <= (self.bytes.len() * 8 - self.position) as u64)
    }

    fn block(&mut self, depth: u32, skipped: Option<u32>) -> Option<Block> {
        let (id, id_width) = (self.vbr(8)? as u32, self.vbr(4).filter(|width| (2..=32).contains(width))? as u32);
        self.position = self.position.next_multiple_of(32);
        let length = self.fixed(32).filter(|_| depth < MAX_DEPTH)? as usize;
        let mut block = Block { id, ..Block::default() };
        if skipped == Some(id) {
            self.position = self.position.checked_add(length.checked_mul(32)?)?;
            return Some(block);
        }
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        loop {
            match self.fixed(id_width)? as u32 {
                END_BLOCK => {
                    self.position = self.position.next_multiple_of(32);
                    return Some(block);
                }
                ENTER_BLOCK => block.blocks.push(self.block(depth + 1, skipped)?),
                DEFINE_ABBREVIATION if id == codes::block::INFO => {
                    let (owner, abbreviation) = (block.records.last()?.number(0)?, self.abbreviation()?);
                    self.shared.entry(owner).or_default().push(abbreviation);
                }
                DEFINE_ABBREVIATION => abbreviations.push(self.abbreviation()?),
                UNABBREVIATED => {
                    let (code, count) = (self.vbr(6)? as u32, self.count(6)?);
                    block
                        .records
                        .push(Record { code, operands: (0..count).map(|_| self.vbr(6)).collect::<Option<_>>()? });
                }
                other => block.records.push(self.record(abbreviations.get((other - FIRST_ABBREVIATION) as usize)?)?),
            }
        }
    }

    fn abbreviation(&mut self) -> Option<Vec<Encoding>> {
        let encoding = |this: &mut Self| {
            if this.fixed(1)? == 1 {
                return this.vbr(8).map(Encoding::Literal);
            }
            match this.fixed(3)? {
                1 => this.vbr(5).filter(|width| *width <= 32).map(|width| Encoding::Fixed(width as u32)),
                2 => this.vbr(5).filter(|width| (2..=32).contains(width)).map(|width| Encoding::Vbr(width as u32)),
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Letter),
                _ => None,
            }
        };
        (0..self.count(5).filter(|count| *count <= 64)?).map(|_| encoding(self)).collect()
    }

    fn scalar(&mut self, encoding: Encoding) -> Option<u64> {
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Vbr(width) => self.vbr(width),
            Encoding::Letter => self.fixed(6).map(|letter| SIX_BIT_LETTERS[letter as usize].into()),
            Encoding::Array => None,
        }
    }

    fn record(&mut self, abbreviation: &[Encoding]) -> Option<Record> {
        let (code, mut rest) = abbreviation.split_first()?;
        let mut record = Record { code: self.scalar(*code)? as u32, operands: Vec::new() };
        while let Some(encoding) = rest.split_off_first() {
            let (encoding, count) = match encoding {
                // An element that takes no bits would let a small file fill memory.
                Encoding::Array => (
                    rest.split_off_first()
                        .filter(|element| !matches!(element, Encoding::Literal(_) | Encoding::Fixed(0)))?,
                    self.count(6)?,
                ),
                _ => (encoding, 1),
            };
            for _ in 0..count {
                record.operands.push(self.scalar(*encoding)?);
            }
        }
        Some(record)
    }
}
