//! Function bodies in included files are not even lexed unless something names their function.
//!
//! Most of an engine's headers is functions that a given shader never calls. Such a body is passed over as text, and a
//! `;` takes its place, which leaves a prototype. At the end of the translation unit, each body whose name occurs in
//! the output is preprocessed, with the macros as they were at its place, and may in turn name others.

use std::collections::BinaryHeap;
use std::ops::Range;

use hlslc_source::{FileId, Name};
use rustc_hash::FxHashMap;

use crate::lexer::Lexer;
use crate::preprocessor::{Fallible, OpenFile, Preprocessor};
use crate::{Token, TokenKind, skip};

/// How far back from a `{` the start of a parameter list is looked for.
const LONGEST_HEAD: usize = 1024;

/// How many times over the definitions of macros may be undone and redone, before reading in order is cheaper.
const MOST_PASSES: usize = 64;

struct Body {
    file: FileId,
    /// With its braces.
    text: Range<usize>,
    /// The state of the macros.
    time: usize,
    /// Where its function's name and its `;` are in the output.
    name_position: usize,
    position: usize,
    /// The one before it that has the same name.
    namesake: Option<usize>,
    /// Where its tokens are in the output, once it has been read.
    tokens: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Deferred {
    pub is_enabled: bool,
    /// Set, above all, when something is expanded whose value depends on all that was read before it.
    pub must_read_in_order: bool,
    bodies: Vec<Body>,
    last_by_name: FxHashMap<Name, usize>,
}

impl Deferred {
    /// Whether the result may differ from that of reading everything in order.
    pub fn is_unsound(&self) -> bool {
        self.must_read_in_order && !self.bodies.is_empty()
    }
}

/// The position of the name, if tokens end with `TYPE NAME(...)`, and perhaps `const` or a semantic.
fn function_name(tokens: &[Token]) -> Option<usize> {
    use TokenKind::*;
    let head = match tokens {
        [head @ .., Token { kind: Colon, .. }, Token { kind: Identifier, .. }] => head,
        [head @ .., last] if last.is_word(Name::CONST) => head,
        _ => tokens,
    };
    head.last().filter(|last| last.kind == RightParen)?;
    let mut depth = 0;
    let parameters = head.iter().rev().take(LONGEST_HEAD).position(|token| {
        depth += i32::from(token.kind == RightParen) - i32::from(token.kind == LeftParen);
        depth == 0
    })?;
    let [.., result, name] = &head[..head.len() - parameters - 1] else { return None };
    let is_statement = matches!(name.name, Name::IF | Name::FOR | Name::WHILE | Name::SWITCH);
    let follows_type = matches!(result.kind, Identifier | Greater | GreaterGreater) && result.name != Name::OPERATOR;
    (name.kind == Identifier && !is_statement && follows_type).then(|| head.len() - parameters - 2)
}

impl Preprocessor<'_> {
    /// Outputs the `{` that has been read from an included file, or passes over the body that it opens.
    pub fn open_brace(&mut self, brace: Token, file: &mut OpenFile) {
        let start = file.lexer.offset - 1;
        let name_position = function_name(&self.output).filter(|_| self.deferred.is_enabled);
        let found = name_position.and_then(|at| Some((at, skip::block_end(file.lexer.text.as_bytes(), start)?)));
        let Some((name_position, end)) = found else { return self.output.push(brace) };
        let namesake = self.deferred.last_by_name.insert(self.output[name_position].name, self.deferred.bodies.len());
        let (time, position) = (self.macros.time(), self.output.len());
        self.deferred.bodies.push(Body {
            file: file.id,
            text: start..end,
            time,
            name_position,
            position,
            namesake,
            tokens: None,
        });
        self.output.push(Token { kind: TokenKind::Semicolon, ..brace });
        file.lexer.offset = end;
    }

    /// Reads the bodies that the output or `entry` names, and puts them in their places.
    pub fn read_named_bodies(&mut self, entry: Option<Name>) -> Fallible {
        let (mut bodies, length) = (std::mem::take(&mut self.deferred.bodies), self.output.len());
        self.deferred.is_enabled = false;
        let mut is_waiting = vec![false; self.names.count()];
        self.deferred.last_by_name.keys().for_each(|name| is_waiting[name.index()] = true);
        // Callees mostly come before their callers, so going from last to first rewinds the macros only once.
        let (mut named, mut start) = (BinaryHeap::new(), 0);
        entry.into_iter().for_each(|name| self.note_name(name, &bodies, &mut is_waiting, &mut named));
        for end in bodies.iter().map(|body| body.name_position).chain([length]) {
            self.note_names(start..end, &bodies, &mut is_waiting, &mut named);
            start = end + 1;
        }
        let mut travel_left = MOST_PASSES * self.macros.time();
        while let Some(index) = named.pop() {
            let Some(left) = travel_left.checked_sub(self.macros.time().abs_diff(bodies[index].time)) else {
                self.deferred.must_read_in_order = true;
                break;
            };
            travel_left = left;
            let tokens = self.read_body_at(&bodies[index])?;
            self.note_names(tokens.clone(), &bodies, &mut is_waiting, &mut named);
            bodies[index].tokens = Some(tokens);
        }
        self.splice(&bodies, length);
        self.deferred.bodies = bodies;
        Ok(())
    }

    fn note_names(
        &self,
        tokens: Range<usize>,
        bodies: &[Body],
        is_waiting: &mut [bool],
        named: &mut BinaryHeap<usize>,
    ) {
        for token in &self.output[tokens] {
            // An attribute names a patch constant function in a string.
            let in_string = || self.names.find(self.names[token.name].trim_matches('"')).unwrap_or_default();
            let name = if token.kind == TokenKind::String { in_string() } else { token.name };
            if is_waiting.get(name.index()) == Some(&true) {
                self.note_name(name, bodies, is_waiting, named);
            }
        }
    }

    fn note_name(&self, name: Name, bodies: &[Body], is_waiting: &mut [bool], named: &mut BinaryHeap<usize>) {
        if let Some(flag @ true) = is_waiting.get_mut(name.index()) {
            *flag = false;
            named.extend(std::iter::successors(Some(self.deferred.last_by_name[&name]), |&index| {
                bodies[index].namesake
            }));
        }
    }

    /// Appends a body's tokens to the output.
    fn read_body_at(&mut self, body: &Body) -> Fallible<Range<usize>> {
        let (text, start) = (self.sources.text(body.file).clone(), self.output.len());
        let mut lexer = Lexer::new(&text.as_str()[..body.text.end], self.sources.start(body.file));
        lexer.offset = body.text.start;
        self.macros.go_to(body.time);
        self.read_to_end(&mut OpenFile::new(body.file, lexer, hlslc_source::Location::NONE))?;
        Ok(start..self.output.len())
    }

    /// Replaces the `;` of each body that was read by its tokens, which follow the first `length`.
    fn splice(&mut self, bodies: &[Body], length: usize) {
        let read = self.output[length..].to_vec();
        let (mut end, mut destination) =
            (length, self.output.len() - bodies.iter().filter(|body| body.tokens.is_some()).count());
        self.output.truncate(destination);
        for body in bodies.iter().rev() {
            let Some(tokens) = &body.tokens else { continue };
            destination -= end - body.position - 1;
            self.output.copy_within(body.position + 1..end, destination);
            destination -= tokens.len();
            self.output[destination..][..tokens.len()]
                .copy_from_slice(&read[tokens.start - length..tokens.end - length]);
            end = body.position;
        }
    }
}
