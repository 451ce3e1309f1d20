//! LLVM's bitstream container: blocks, abbreviations and records.

/// How one field of an abbreviated record is written.
#[derive(Clone, Copy)]
pub enum Field {
    Literal(u32),
    Fixed(u32),
    Vbr(u32),
    /// The rest of the record, each value as the next field says.
    Array,
}

pub const END_BLOCK: u32 = 0;
pub const ENTER_BLOCK: u32 = 1;
pub const DEFINE_ABBREVIATION: u32 = 2;
pub const UNABBREVIATED: u32 = 3;
/// The id of the first abbreviation that a block has.
pub const FIRST_ABBREVIATION: u32 = 4;

/// A block that has been entered and not yet left.
#[must_use]
pub struct OpenBlock {
    length_at: usize,
    outer_id_width: u32,
}

pub struct Stream {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
    id_width: u32,
}

impl Stream {
    /// Continues `bytes`, whose length is a multiple of four.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, pending: 0, pending_bits: 0, id_width: 2 }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    #[inline]
    pub fn fixed(&mut self, value: u32, width: u32) {
        debug_assert!(u64::from(value) >> width == 0);
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline]
    pub fn vbr(&mut self, value: impl Into<u64>, width: u32) {
        let mut value = value.into();
        let more = 1 << (width - 1);
        while value >= u64::from(more) {
            self.fixed(value as u32 & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    pub fn enter(&mut self, block: u32, id_width: u32) -> OpenBlock {
        self.id(ENTER_BLOCK);
        self.vbr(block, 8);
        self.vbr(id_width, 4);
        self.align();
        let length_at = self.bytes.len();
        self.fixed(0, 32);
        OpenBlock { length_at, outer_id_width: std::mem::replace(&mut self.id_width, id_width) }
    }

    pub fn leave(&mut self, block: OpenBlock) {
        self.id(END_BLOCK);
        self.align();
        let words = (self.bytes.len() - block.length_at) / 4 - 1;
        self.bytes[block.length_at..][..4].copy_from_slice(&(words as u32).to_le_bytes());
        self.id_width = block.outer_id_width;
    }

    /// Starts a record that has this abbreviation; the caller writes its fields.
    #[inline]
    pub fn id(&mut self, abbreviation: u32) {
        self.fixed(abbreviation, self.id_width);
    }

    pub fn define_abbreviation(&mut self, fields: &[Field]) {
        self.id(DEFINE_ABBREVIATION);
        self.vbr(fields.len() as u32, 5);
        for field in fields {
            let (encoding, width) = match *field {
                Field::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Field::Fixed(width) => (1, Some(width)),
                Field::Vbr(width) => (2, Some(width)),
                Field::Array => (3, None),
            };
            self.fixed(encoding << 1, 4);
            if let Some(width) = width {
                self.vbr(width, 5);
            }
        }
    }

    /// Starts an unabbreviated record; the caller writes `count` operands.
    pub fn begin_record(&mut self, code: u32, count: usize) {
        self.id(UNABBREVIATED);
        self.vbr(code, 6);
        self.vbr(count as u32, 6);
    }

    #[inline]
    pub fn operand(&mut self, value: impl Into<u64>) {
        self.vbr(value, 6);
    }

    pub fn record<T: Into<u64> + Copy>(&mut self, code: u32, operands: &[T]) {
        self.begin_record(code, operands.len());
        for operand in operands {
            self.operand(*operand);
        }
    }

    /// The field pair `Array, Fixed(8)`.
    pub fn byte_array(&mut self, text: &str) {
        self.vbr(text.len() as u32, 6);
        for byte in text.bytes() {
            self.fixed(byte.into(), 8);
        }
    }
}

/// A signed number as bitcode holds it: the magnitude, then the sign in the lowest bit.
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variable_width_numbers_continue_in_their_top_bit() {
        let mut stream = Stream::new(Vec::new());
        stream.vbr(27u32, 4);
        stream.align();
        assert_eq!(stream.finish(), [0b0011_1011, 0, 0, 0]);
    }

    #[test]
    fn a_block_states_its_length_in_words() {
        let mut stream = Stream::new(Vec::new());
        let block = stream.enter(8, 3);
        stream.record(1, &[1u32]);
        stream.leave(block);
        assert_eq!(stream.finish()[4..8], [1, 0, 0, 0]);
    }

    #[test]
    fn the_sign_goes_in_the_lowest_bit() {
        assert_eq!([signed(3), signed(-3), signed(i64::MIN)], [6, 7, 1]);
    }
}
