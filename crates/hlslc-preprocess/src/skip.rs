//! Passing over text without making tokens: comments, the rest of a line, inactive groups.

use memchr::{memchr, memchr3};

use crate::chunk::{self, is_one_of};
use crate::lexer::byte_at;

/// The length of the splice at `at`: a backslash, perhaps blanks, and the end of a line.
#[inline]
pub fn splice_length(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes[at..].strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
}

/// Whether a backslash joins the next line to the one that ends at `newline`.
#[inline]
fn is_spliced(bytes: &[u8], newline: usize) -> bool {
    let last = bytes[..newline].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'));
    // After a byte that did not decode, it is the second half of a Shift-JIS character.
    last.is_some_and(|last| bytes[last] == b'\\' && !bytes[..last].ends_with("\u{fffd}".as_bytes()))
}

/// The end of the line of the `//` comment at `at`.
#[inline]
pub fn line_comment_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(length) = memchr(b'\n', &bytes[at..]) {
        at += length;
        if !is_spliced(bytes, at) {
            return at;
        }
        at += 1;
    }
    bytes.len()
}

/// The offset after the `/*` comment at `start`, if it is closed.
pub fn block_comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 3;
    loop {
        at += memchr(b'/', bytes.get(at..)?)? + 1;
        if bytes[at - 2] == b'*' {
            return Some(at);
        }
    }
}

/// The offset after the literal whose quote is at `start`, or else the end of its line.
pub fn quoted_end(bytes: &[u8], start: usize) -> Result<usize, usize> {
    let mut at = start + 1;
    while let Some(length) = bytes.get(at..).and_then(|rest| memchr3(bytes[start], b'\\', b'\n', rest)) {
        at += length;
        match bytes[at] {
            b'\n' => return Err(at),
            b'\\' => at += splice_length(bytes, at).unwrap_or(2),
            _ => return Ok(at + 1),
        }
    }
    Err(bytes.len())
}

/// The offset after the comment or string at `at`, or after the `/` that starts neither.
#[inline]
fn comment_or_string_end(bytes: &[u8], at: usize) -> usize {
    match (bytes[at], byte_at(bytes, at + 1)) {
        (b'"', _) => quoted_end(bytes, at).unwrap_or_else(|line_end| line_end),
        (_, b'/') => line_comment_end(bytes, at),
        (_, b'*') => block_comment_end(bytes, at).unwrap_or(bytes.len()),
        _ => at + 1,
    }
}

/// The end of the logical line that `at` is in.
#[inline]
pub fn line_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(length) = memchr3(b'\n', b'/', b'"', &bytes[at..]) {
        at += length;
        if bytes[at] != b'\n' {
            at = comment_or_string_end(bytes, at);
        } else if is_spliced(bytes, at) {
            at += 1;
        } else {
            return at;
        }
    }
    bytes.len()
}

/// The offset after the `#` of the next directive.
pub fn next_directive(bytes: &[u8], mut at: usize) -> Option<usize> {
    // The end of a comment with only blanks before it on its line: a directive may follow it.
    let mut leading_comment_end = usize::MAX;
    let starts_line = |at: usize, leading_comment_end: usize| {
        let before = bytes[..at].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'));
        before.is_none_or(|last| bytes[last] == b'\n' && !is_spliced(bytes, last) || last + 1 == leading_comment_end)
    };
    loop {
        at += memchr3(b'#', b'/', b'"', &bytes[at..])?;
        if bytes[at] == b'#' {
            if starts_line(at, leading_comment_end) {
                return Some(at + 1);
            }
            at += 1;
        } else {
            let leads = bytes[at..].starts_with(b"/*") && starts_line(at, leading_comment_end);
            at = comment_or_string_end(bytes, at);
            if leads {
                leading_comment_end = at;
            }
        }
    }
}

/// The offset after the `}` that closes the `{` at `start`. None unless that is so whichever conditions hold, and the
/// block has no directives but conditional ones.
pub fn block_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut depth) = (start, 0_u32);
    // The depth at each open `#if`, to which each of its groups must come back.
    let mut conditionals = smallvec::SmallVec::<[u32; 8]>::new();
    loop {
        at = chunk::find(bytes, at, |chunk| is_one_of(chunk, *b"{}#/\"'"));
        match *bytes.get(at)? {
            b'{' => depth += 1,
            b'}' if conditionals.last() == Some(&depth) => return None,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            b'#' => match bytes[at + 1..].trim_ascii_start() {
                [b'i', b'f', ..] => conditionals.push(depth),
                [b'e', b'l', ..] if conditionals.last() == Some(&depth) => {}
                [b'e', b'n', ..] if conditionals.pop() == Some(depth) => {}
                _ => return None,
            },
            b'\'' => return None,
            _ => at = comment_or_string_end(bytes, at) - 1,
        }
        at += 1;
    }
}

/// Whether every brace in a text has its partner there.
pub fn has_balanced_braces(bytes: &[u8]) -> bool {
    let step = |depth: u32, at| if bytes[at] == b'{' { Some(depth + 1) } else { depth.checked_sub(1) };
    memchr::memchr2_iter(b'{', b'}', bytes).try_fold(0, step) == Some(0)
}
