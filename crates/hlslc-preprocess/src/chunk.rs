//! Finding the end of a run of bytes, sixteen at a time.

use wide::u8x16;

const SIZE: usize = 16;

/// All ones where a byte is one of `set`.
#[inline(always)]
pub fn is_one_of<const N: usize>(chunk: u8x16, set: [u8; N]) -> u8x16 {
    set.into_iter().fold(u8x16::ZERO, |found, byte| found | chunk.simd_eq(u8x16::splat(byte)))
}

/// All ones where a byte is from `first` to `last`.
#[inline(always)]
pub fn is_between(chunk: u8x16, first: u8, last: u8) -> u8x16 {
    (chunk - u8x16::splat(first)).saturating_sub(u8x16::splat(last - first)).simd_eq(u8x16::ZERO)
}

/// The offset of the first byte from `at` on that `stops` marks, or else of the end.
#[inline(always)]
pub fn find(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u8x16) -> usize {
    while let Some(&chunk) = bytes[at..].first_chunk::<SIZE>() {
        let marks = stops(chunk.into()).to_bitmask();
        if marks != 0 {
            return at + marks.trailing_zeros() as usize;
        }
        at += SIZE;
    }
    let marks = stops(padded(&bytes[at..])).to_bitmask();
    bytes.len().min(at + marks.trailing_zeros() as usize)
}

#[cold]
fn padded(tail: &[u8]) -> u8x16 {
    let mut chunk = [0; SIZE];
    chunk[..tail.len()].copy_from_slice(tail);
    chunk.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_is_found_and_the_padding_is_not() {
        let is_no_digit = |chunk| !is_between(chunk, b'0', b'9');
        for length in 0..40 {
            let digits = "0369".repeat(10)[..length].to_owned();
            for end in ["", "/", ":", "\u{e9}1"] {
                assert_eq!(find(format!("x{digits}{end}").as_bytes(), 1, is_no_digit), 1 + length);
            }
            assert_eq!(find(digits.as_bytes(), 0, |chunk| is_one_of(chunk, *b"{}")), length);
        }
    }
}
