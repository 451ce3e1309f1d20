//! `#include`: finding files, and knowing when one need not be read again.

use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hlslc_source::{Location, Name, SourceText};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lexer::Lexer;
use crate::messages::Message;
use crate::preprocessor::{Fallible, Preprocessor};
use crate::{Token, TokenFlags, limits};

/// A file that was found, under one spelling of its path.
struct Header {
    path: String,
    text: SourceText,
    guard: Option<Name>,
    is_once: bool,
    /// Of its length and its first and last lines, which is enough to tell most headers apart.
    hash: u64,
}

impl Header {
    fn new(path: &str, text: SourceText) -> Header {
        let bytes = text.as_str().as_bytes();
        let sampled = bytes.len().min(1024);
        let hash = FxBuildHasher.hash_one((bytes.len(), &bytes[..sampled], &bytes[bytes.len() - sampled..]));
        Header { path: path.to_owned(), text, guard: None, is_once: false, hash }
    }
}

#[derive(Default)]
pub struct Includes {
    headers: Vec<Header>,
    /// Every path that was tried, with its index in `headers`.
    tried: FxHashMap<String, Option<usize>>,
    /// The headers with `#pragma once`, by a hash of their text.
    once_by_hash: FxHashMap<u64, Vec<usize>>,
    /// The headers being read, innermost last.
    stack: Vec<usize>,
    inclusions: usize,
}

impl Includes {
    pub fn enter_main(&mut self, path: &str, text: SourceText) {
        self.stack.push(self.headers.len());
        self.tried.insert(path.to_owned(), Some(self.headers.len()));
        self.headers.push(Header::new(path, text));
    }

    pub fn leave_main(&mut self) {
        self.stack.clear();
    }

    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// Runs `#pragma once`.
    pub fn mark_once(&mut self) {
        let Some(&index) = self.stack.last() else { return };
        self.headers[index].is_once = true;
        self.once_by_hash.entry(self.headers[index].hash).or_default().push(index);
    }

    /// The paths that were read, and those that had no file.
    pub fn into_paths(self) -> (Vec<String>, Vec<String>) {
        let missing = self.tried.into_iter().filter(|(_, found)| found.is_none()).map(|(path, _)| path).collect();
        (self.headers.into_iter().map(|header| header.path).collect(), missing)
    }

    /// The folders of the files being read, innermost first. As in DXC, a quoted name is looked for in them all.
    fn open_folders(&self) -> impl Iterator<Item = &str> {
        self.stack.iter().rev().map(|&index| {
            let path = &self.headers[index].path;
            &path[..path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1)]
        })
    }
}

impl Preprocessor<'_> {
    pub fn include(&mut self, word: Token, lexer: &mut Lexer) -> Fallible {
        let computed;
        let (name, location) = if let Some(written) = lexer.header_name() {
            self.expect_line_end(word, lexer);
            written
        } else {
            let line = self.read_line(lexer);
            computed = self.computed_header_name(line, word.location)?;
            (computed.as_str(), word.location)
        };
        let Some(index) = self.find_include(name, location)? else {
            return self.report_missing(name, location);
        };
        let header = &self.includes.headers[index];
        if header.guard.is_some_and(|guard| self.macros.is_defined(guard)) || self.was_included_once(index) {
            return Ok(());
        }
        self.includes.inclusions += 1;
        if self.includes.depth() > limits::INCLUDE_DEPTH {
            return Err(self.fatal(location, Message::IncludeTooDeep));
        } else if self.includes.inclusions > limits::INCLUSIONS {
            return Err(self.fatal(location, Message::TooManyInclusions));
        }
        let header = &self.includes.headers[index];
        let file = self.add_file(header.path.clone(), header.text.clone(), location)?;
        self.includes.stack.push(index);
        self.includes.headers[index].guard = self.read_file(file)?;
        self.includes.stack.pop();
        Ok(())
    }

    /// Whether this file has `#pragma once` and was read, perhaps under another path.
    fn was_included_once(&mut self, index: usize) -> bool {
        let header = &self.includes.headers[index];
        let canonical = |header: &Header| self.files.canonical_path(Path::new(&header.path));
        let is_same_file = |&other: &usize| {
            let other = &self.includes.headers[other];
            other.text.as_str() == header.text.as_str() && canonical(other) == canonical(header)
        };
        let alike = self.includes.once_by_hash.get(&header.hash);
        let is_once = header.is_once || alike.is_some_and(|alike| alike.iter().any(is_same_file));
        self.includes.headers[index].is_once = is_once;
        is_once
    }

    /// The `"file"` or `<file>` that the last tokens of `output` expand to. They are removed.
    pub fn computed_header_name(&mut self, tokens: Range<usize>, location: Location) -> Fallible<String> {
        let expanded = self.expand_alone(tokens.clone())?;
        let mut name = String::new();
        for token in &self.output[expanded] {
            if token.flags.contains(TokenFlags::AFTER_SPACE) && !name.is_empty() {
                name.push(' ');
            }
            name.push_str(token.spelling(self.names));
        }
        self.output.truncate(tokens.start);
        match name.as_bytes() {
            [b'"', .., b'"'] | [b'<', .., b'>'] => Ok(name),
            _ => Err(self.fatal(location, Message::ExpectedFileName)),
        }
    }

    /// Finds the header for a name in quotes or angle brackets.
    pub fn find_include(&mut self, name: &str, location: Location) -> Fallible<Option<usize>> {
        let mut path = String::with_capacity(128);
        for number in 0.. {
            if !self.write_candidate(name, number, &mut path) {
                break;
            }
            let found = match self.includes.tried.get(&path) {
                Some(&known) => known,
                None => self.try_path(&path, location)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Sets `path` to the place to look in at attempt `number`, if there is one.
    fn write_candidate(&self, name: &str, number: usize, path: &mut String) -> bool {
        let inner = &name[1..name.len() - 1];
        let open = self.includes.open_folders().take(if name.starts_with('"') { usize::MAX } else { 0 });
        let folder = if Path::new(inner).is_absolute() {
            (number == 0).then_some("")
        } else {
            open.chain(self.options.include_folders.iter().map(String::as_str)).nth(number)
        };
        let Some(folder) = folder else { return false };
        path.clear();
        path.push_str(folder);
        if !folder.is_empty() && !folder.ends_with(['/', '\\']) {
            path.push('/');
        }
        path.push_str(inner.strip_prefix("./").unwrap_or(inner));
        if path.contains('\\') {
            *path = path.replace('\\', "/");
        }
        true
    }

    fn try_path(&mut self, path: &str, location: Location) -> Fallible<Option<usize>> {
        let found = match self.files.read(Path::new(path)) {
            Ok(text) => {
                self.includes.headers.push(Header::new(path, text));
                Some(self.includes.headers.len() - 1)
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => None,
                _ => return Err(self.fatal(location, Message::FileUnreadable(path, error))),
            },
        };
        self.includes.tried.insert(path.to_owned(), found);
        Ok(found)
    }

    #[cold]
    fn report_missing(&mut self, name: &str, location: Location) -> Fallible {
        let wanted = &name[1..name.len() - 1];
        let quoted = format!("\"{wanted}\"");
        if self.find_include(&quoted, location)?.is_some() {
            return Err(self.fatal(location, Message::FileNeedsQuotes(wanted)));
        }
        let (mut path, mut number) = (String::new(), 0);
        while self.write_candidate(&quoted, number, &mut path) {
            if let Some(found) = self.find_ignoring_case(Path::new(&path)) {
                return Err(
                    self.fatal(location, Message::FileDiffersInCase { wanted, found: &found.to_string_lossy() })
                );
            }
            number += 1;
        }
        let is_bundled = matches!(
            wanted.split(['/', '\\']).next(),
            Some("vk" | "dx" | "enable_if" | "type_traits" | "vector_utils")
        );
        Err(self
            .fatal(location, if is_bundled { Message::BundledHeader(wanted) } else { Message::FileNotFound(wanted) }))
    }

    fn find_ignoring_case(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for component in path.components() {
            let std::path::Component::Normal(wanted) = component else {
                found.push(component);
                continue;
            };
            let wanted = wanted.to_string_lossy();
            let entries = self.files.list(&Path::new(".").join(&found));
            let exact = entries.iter().find(|entry| **entry == wanted);
            found.push(exact.or_else(|| entries.iter().find(|entry| entry.to_lowercase() == wanted.to_lowercase()))?);
        }
        (found != path).then_some(found)
    }
}
