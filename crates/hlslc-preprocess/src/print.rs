//! Tokens back to text, for `-P`.

use std::fmt::Write;

use hlslc_source::{Names, Sources};

use crate::expand::quote;
use crate::{Token, TokenFlags, TokenKind, lexer};

/// A gap of more lines than this is written as a `#line`.
const LONGEST_GAP: u32 = 8;

/// Writes a translation unit as text that gives the same tokens, on the same lines.
pub fn print(tokens: &[Token], names: &Names, sources: &Sources) -> String {
    let mut text = String::with_capacity(tokens.len() * 5);
    let (mut path, mut line) = (None, 0_u32);
    let mut previous: Option<Token> = None;
    let mut pair = String::new();
    for &token in tokens.iter().filter(|token| token.kind != TokenKind::End) {
        let is_pragma = token.kind == TokenKind::Pragma;
        let must_break = is_pragma || previous.is_none_or(|previous| previous.kind == TokenKind::Pragma);
        let position = sources.position(token.location);
        let is_new_line = position.is_some_and(|position| {
            token.flags.contains(TokenFlags::STARTS_LINE) || position.line > line && path == Some(position.path)
        });
        if let Some(position) = position.filter(|_| must_break || is_new_line) {
            if path == Some(position.path)
                && (line.saturating_add(1)..=line.saturating_add(LONGEST_GAP)).contains(&position.line)
            {
                text.extend((line..position.line).map(|_| '\n'));
            } else {
                text.extend(previous.map(|_| '\n'));
                _ = writeln!(text, "#line {} {}", position.line, quote(position.path));
            }
            (path, line) = (Some(position.path), position.line);
            if is_pragma {
                text.push_str("#pragma ");
            } else {
                text.extend((1..position.column).map(|_| ' '));
            }
        } else if token.flags.contains(TokenFlags::AFTER_SPACE)
            || previous.is_some_and(|previous| would_join(previous.spelling(names), token.spelling(names), &mut pair))
        {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
        previous = Some(token);
    }
    text + "\n"
}

/// Whether two tokens would be read differently if nothing stood between them.
fn would_join(left: &str, right: &str, pair: &mut String) -> bool {
    pair.clear();
    pair.extend([left, right]);
    lexer::scan(pair, 0).1 != left.len() || ["//", "/*", ".."].iter().any(|start| pair.starts_with(start))
}
