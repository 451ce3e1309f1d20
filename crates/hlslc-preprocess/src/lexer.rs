//! Text to tokens.

use hlslc_source::{Location, Name, Names};
use wide::u8x16;

use crate::chunk::{self, is_between, is_one_of};
use crate::skip::{block_comment_end, line_comment_end, quoted_end, splice_length};
use crate::{Token, TokenFlags, TokenKind};

/// A position in the text of one file.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// The location of the text's first byte.
    pub start: Location,
    /// Where a comment that runs to the end of the text starts.
    pub open_comment: Option<Location>,
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_' || byte as u8 == b'$';
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: Location) -> Lexer<'a> {
        Lexer { text, offset: 0, start, open_comment: None }
    }

    #[inline]
    pub fn location(&self) -> Location {
        self.start.advance(self.offset as u32)
    }

    #[inline]
    pub fn peek_byte(&self) -> u8 {
        byte_at(self.text.as_bytes(), self.offset)
    }

    /// The next token, or `End` at the end of the text.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Names) -> Token {
        self.lex::<false>(names)
    }

    /// The next token, or `End` at the end of the line, which is not passed.
    #[inline(never)]
    pub fn next_in_line(&mut self, names: &mut Names) -> Token {
        self.lex::<true>(names)
    }

    #[inline(always)]
    fn lex<const IN_LINE: bool>(&mut self, names: &mut Names) -> Token {
        let flags = self.skip_blanks::<IN_LINE>();
        let (start, location) = (self.offset, self.location());
        let (kind, end) = scan(self.text, start);
        let mut token = Token { kind, flags, name: Name::EMPTY, location };
        let is_quoted = matches!(kind, TokenKind::String | TokenKind::Character);
        if is_quoted || byte_at(self.text.as_bytes(), end) == b'\\' && kind != TokenKind::End {
            (token.kind, token.name) = self.lex_across_splices(end, names);
            return token;
        }
        if has_spelling(kind) {
            token.name = names.intern(&self.text[start..end]);
        }
        self.offset = end;
        token
    }

    /// Passes white space, comments and splices.
    #[inline(always)]
    fn skip_blanks<const IN_LINE: bool>(&mut self) -> TokenFlags {
        let bytes = self.text.as_bytes();
        let mut at = self.offset;
        let mut flags = if at == 0 { TokenFlags::STARTS_LINE } else { TokenFlags::empty() };
        while let Some(&byte) = bytes.get(at) {
            if byte <= b' ' {
                if byte == b'\n' {
                    if IN_LINE {
                        break;
                    }
                    flags |= TokenFlags::STARTS_LINE;
                    at = chunk::find(bytes, at, |chunk| !is_between(chunk, 0, b' '));
                } else {
                    at += 1;
                }
            } else if byte == b'/' {
                at = match byte_at(bytes, at + 1) {
                    b'/' => line_comment_end(bytes, at),
                    b'*' => block_comment_end(bytes, at).unwrap_or_else(|| {
                        self.open_comment = Some(self.start.advance(at as u32));
                        bytes.len()
                    }),
                    _ => break,
                };
            } else if byte == b'\\'
                && let Some(length) = splice_length(bytes, at)
            {
                at += length;
                continue;
            } else if byte >= 0x80
                && let Some(length) = wide_blank_length(&self.text[at..])
            {
                at += length;
            } else {
                break;
            }
            flags |= TokenFlags::AFTER_SPACE;
        }
        self.offset = at;
        flags
    }

    /// Lexes a token that may have a splice in it, and that reaches at least to `least_end`.
    #[cold]
    fn lex_across_splices(&mut self, least_end: usize, names: &mut Names) -> (TokenKind, Name) {
        let bytes = self.text.as_bytes();
        let mut joined = String::new();
        let mut ends = Vec::new();
        let mut at = self.offset;
        while let Some(character) = self.text[at..].chars().next() {
            if let Some(length) = splice_length(bytes, at) {
                at += length;
            } else if at >= least_end && matches!(character, '\0'..=' ' | '"' | '\'' | ',' | ';' | '(' | ')') {
                break;
            } else {
                joined.push(character);
                at += character.len_utf8();
                ends.resize(joined.len(), at);
            }
        }
        let (kind, length) = scan(&joined, 0);
        self.offset = ends[length - 1];
        (kind, if has_spelling(kind) { names.intern(&joined[..length]) } else { Name::EMPTY })
    }

    /// Reads `"file"` or `<file>`, in which a backslash is no escape. The result has its delimiters.
    pub fn header_name(&mut self) -> Option<(&'a str, Location)> {
        let mut ahead = *self;
        ahead.skip_blanks::<true>();
        let close = match ahead.peek_byte() {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let rest = &self.text[ahead.offset..];
        let last = 1 + memchr::memchr2(close, b'\n', &rest.as_bytes()[1..])?;
        (rest.as_bytes()[last] == close).then(|| {
            self.offset = ahead.offset + last + 1;
            (&rest[..=last], ahead.location())
        })
    }
}

#[inline(always)]
fn has_spelling(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Identifier | Number | String | Character | Unknown)
}

#[inline(always)]
pub fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// No-break spaces come with text pasted from the web, and byte order marks with files that were concatenated.
#[cold]
fn wide_blank_length(text: &str) -> Option<usize> {
    text.chars().next().filter(|&c| c.is_whitespace() || c == '\u{feff}').map(char::len_utf8)
}

/// The kind and the end of the token that starts at `start`.
#[inline(always)]
pub fn scan(text: &str, start: usize) -> (TokenKind, usize) {
    use TokenKind::*;
    let bytes = text.as_bytes();
    let first = byte_at(bytes, start);
    if IS_WORD_BYTE[first as usize] {
        return if first.is_ascii_digit() {
            (Number, number_end(bytes, start))
        } else {
            (Identifier, word_end(text, start + 1))
        };
    }
    let second = byte_at(bytes, start + 1);
    let third = || byte_at(bytes, start + 2);
    let or_with_equal = |alone, with_equal| if second == b'=' { (with_equal, 2) } else { (alone, 1) };
    let (kind, length) = match first {
        b'(' => (LeftParen, 1),
        b')' => (RightParen, 1),
        b'[' => (LeftBracket, 1),
        b']' => (RightBracket, 1),
        b'{' => (LeftBrace, 1),
        b'}' => (RightBrace, 1),
        b';' => (Semicolon, 1),
        b',' => (Comma, 1),
        b'?' => (Question, 1),
        b'~' => (Tilde, 1),
        b'.' if second.is_ascii_digit() => return (Number, number_end(bytes, start)),
        b'.' if second == b'.' && third() == b'.' => (Ellipsis, 3),
        b'.' if second == b'*' => (DotStar, 2),
        b'.' => (Dot, 1),
        b':' if second == b':' => (ColonColon, 2),
        b':' => (Colon, 1),
        b'#' if second == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        b'+' if second == b'+' => (PlusPlus, 2),
        b'+' => or_with_equal(Plus, PlusEqual),
        b'-' if second == b'-' => (MinusMinus, 2),
        b'-' if second == b'>' && third() == b'*' => (ArrowStar, 3),
        b'-' if second == b'>' => (Arrow, 2),
        b'-' => or_with_equal(Minus, MinusEqual),
        b'&' if second == b'&' => (AmpAmp, 2),
        b'&' => or_with_equal(Amp, AmpEqual),
        b'|' if second == b'|' => (PipePipe, 2),
        b'|' => or_with_equal(Pipe, PipeEqual),
        b'<' if second == b'<' && third() == b'=' => (LessLessEqual, 3),
        b'<' if second == b'<' => (LessLess, 2),
        b'<' => or_with_equal(Less, LessEqual),
        b'>' if second == b'>' && third() == b'=' => (GreaterGreaterEqual, 3),
        b'>' if second == b'>' => (GreaterGreater, 2),
        b'>' => or_with_equal(Greater, GreaterEqual),
        b'*' => or_with_equal(Star, StarEqual),
        b'/' => or_with_equal(Slash, SlashEqual),
        b'%' => or_with_equal(Percent, PercentEqual),
        b'^' => or_with_equal(Caret, CaretEqual),
        b'!' => or_with_equal(Bang, BangEqual),
        b'=' => or_with_equal(Equal, EqualEqual),
        0 | b'\n' => (End, 0),
        _ => return scan_rare(text, start),
    };
    (kind, start + length)
}

#[cold]
fn scan_rare(text: &str, start: usize) -> (TokenKind, usize) {
    match text[start..].chars().next().unwrap_or_default() {
        quote @ ('"' | '\'') => match quoted_end(text.as_bytes(), start) {
            Ok(end) => (if quote == '"' { TokenKind::String } else { TokenKind::Character }, end),
            Err(line_end) => (TokenKind::Unknown, line_end),
        },
        letter if letter.is_alphabetic() => (TokenKind::Identifier, wide_word_end(text, start)),
        other => (TokenKind::Unknown, start + other.len_utf8()),
    }
}

#[inline(always)]
fn word_end(text: &str, at: usize) -> usize {
    let end = chunk::find(text.as_bytes(), at, |chunk| {
        let is_letter = is_between(chunk | u8x16::splat(b'a' - b'A'), b'a', b'z');
        !(is_letter | is_between(chunk, b'0', b'9') | is_one_of(chunk, *b"_$"))
    });
    if byte_at(text.as_bytes(), end).is_ascii() { end } else { wide_word_end(text, end) }
}

#[cold]
fn wide_word_end(text: &str, at: usize) -> usize {
    text[at..].find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').map_or(text.len(), |length| at + length)
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        let byte = byte_at(bytes, at);
        let goes_on = match byte {
            b'.' => true,
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P') && !is_hex_integer(&bytes[start..at]),
            b'#' => bytes[at - 1] == b'.' && byte_at(bytes, at + 1) != b'#',
            _ => IS_WORD_BYTE[byte as usize],
        };
        if !goes_on {
            return at;
        }
        at += 1;
    }
}

/// In `0x1e+1` the `e` is a digit, not an exponent.
fn is_hex_integer(number: &[u8]) -> bool {
    matches!(number, [b'0', b'x' | b'X', .., b'e' | b'E'])
}
