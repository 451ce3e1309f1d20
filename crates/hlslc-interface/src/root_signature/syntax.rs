//! The one shape that all of a root signature's text has: `Name(word, key = a | b, Name(...))`.

use super::Span;
use crate::messages::{Fault, RootSignatureError};

/// A table holds ranges, and nothing goes deeper.
const MAX_DEPTH: usize = 2;

pub(super) struct Clause<'a> {
    pub name: &'a str,
    pub span: Span,
    pub arguments: Vec<Argument<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

pub(super) struct Argument<'a> {
    /// Empty for a register, and for the flags of `RootFlags`.
    pub key: &'a str,
    pub words: Vec<&'a str>,
}

struct Parser<'a> {
    text: &'a str,
    position: usize,
}

pub(super) fn parse(text: &str) -> Result<Vec<Clause<'_>>, Fault> {
    let mut parser = Parser { text, position: 0 };
    let mut clauses = Vec::new();
    while !parser.rest().is_empty() {
        let start = parser.position;
        let name = parser.word()?;
        parser.expect('(')?;
        clauses.push(parser.clause(name, start, 1)?);
        if !parser.rest().is_empty() {
            parser.expect(',')?;
        }
    }
    Ok(clauses)
}

impl<'a> Parser<'a> {
    /// Skips white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, mark: char) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.position += usize::from(is_next);
        is_next
    }

    fn unexpected(&mut self, wanted: String) -> Fault {
        let shown: usize = self.rest().chars().take(24).map(char::len_utf8).sum();
        RootSignatureError::Expected(wanted).at(&(self.position..self.position + shown))
    }

    fn expect(&mut self, mark: char) -> Result<(), Fault> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected(format!("'{mark}'"))) }
    }

    fn word(&mut self) -> Result<&'a str, Fault> {
        let rest = self.rest();
        let word =
            rest.split(|letter: char| letter.is_whitespace() || ",=|()".contains(letter)).next().unwrap_or_default();
        self.position += word.len();
        if word.is_empty() { Err(self.unexpected("a name or a number".into())) } else { Ok(word) }
    }

    /// Reads on from the opening parenthesis.
    fn clause(&mut self, name: &'a str, start: usize, depth: usize) -> Result<Clause<'a>, Fault> {
        let (mut arguments, mut clauses) = (Vec::new(), Vec::new());
        loop {
            self.rest();
            let (inner_start, first) = (self.position, self.word()?);
            if depth < MAX_DEPTH && self.take('(') {
                clauses.push(self.clause(first, inner_start, depth + 1)?);
            } else {
                let (key, mut words) = if self.take('=') { (first, vec![self.word()?]) } else { ("", vec![first]) };
                while self.take('|') {
                    words.push(self.word()?);
                }
                arguments.push(Argument { key, words });
            }
            if !self.take(',') {
                self.expect(')')?;
                return Ok(Clause { name, span: start..self.position, arguments, clauses });
            }
        }
    }
}
