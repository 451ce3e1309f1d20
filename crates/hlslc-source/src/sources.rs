//! The files and macro expansions of one compilation: what a [`Location`] means.

use std::cell::OnceCell;
use std::cmp::Ordering;

use crate::{Location, Name, SourceText};

/// One inclusion of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A location as people read it. The path and line follow `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: FileId,
    pub path: &'a str,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The whole line, without its end.
    pub line_text: &'a str,
}

/// One step out of a macro expansion.
#[derive(Clone, Copy, Debug)]
pub struct MacroUse {
    pub name: Name,
    /// The place in the macro's definition.
    pub spelling: Location,
    /// Where the macro was used, which may be in another expansion.
    pub invocation: Location,
}

struct File {
    path: String,
    text: SourceText,
    start: Location,
    included_from: Location,
    line_marks: Vec<LineMark>,
    /// Found only when a position is asked for.
    line_starts: OnceCell<Vec<u32>>,
}

/// A `#line` directive: the line that starts at `offset` has the number `line`.
struct LineMark {
    offset: u32,
    line: u32,
    path: Option<String>,
}

struct Expansion {
    start: Location,
    /// The use of the expansion's first location.
    first: MacroUse,
}

/// Every file and macro expansion of a compilation.
pub struct Sources {
    files: Vec<File>,
    expansions: Vec<Expansion>,
    next_in_files: u32,
    next_in_expansions: u32,
}

impl Default for Sources {
    fn default() -> Self {
        Self::new()
    }
}

impl Sources {
    pub fn new() -> Sources {
        Sources {
            files: Vec::new(),
            expansions: Vec::new(),
            next_in_files: 1,
            next_in_expansions: Location::FIRST_EXPANDED,
        }
    }

    /// Gives locations to one inclusion of a file, or nothing if they have run out. The first is the main file.
    pub fn add_file(&mut self, path: String, text: SourceText, included_from: Location) -> Option<FileId> {
        let start = Location(self.next_in_files);
        let end = start.0 as usize + text.as_str().len() + 1;
        self.next_in_files = u32::try_from(end).ok().filter(|&end| end < Location::FIRST_EXPANDED)?;
        self.files.push(File {
            path,
            text,
            start,
            included_from,
            line_marks: Vec::new(),
            line_starts: OnceCell::new(),
        });
        Some(FileId(self.files.len() as u32 - 1))
    }

    /// Gives locations to one expansion of a macro whose body is `length` bytes long, and returns the first.
    #[inline]
    pub fn add_expansion(&mut self, first: MacroUse, length: u32) -> Option<Location> {
        let start = Location(self.next_in_expansions);
        self.next_in_expansions = start.0.checked_add(length + 1)?;
        self.expansions.push(Expansion { start, first });
        Some(start)
    }

    /// Records a `#line` directive, which is followed by the line that starts at `next_line`.
    pub fn add_line_mark(&mut self, next_line: Location, line: u32, path: Option<String>) {
        let Some(id) = self.file_of(next_line) else { return };
        let file = &mut self.files[id.index()];
        let path = path.or_else(|| file.line_marks.last()?.path.clone());
        file.line_marks.push(LineMark { offset: next_line.offset_from(file.start), line, path });
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.index()].path
    }

    pub fn text(&self, file: FileId) -> &SourceText {
        &self.files[file.index()].text
    }

    pub fn start(&self, file: FileId) -> Location {
        self.files[file.index()].start
    }

    /// The `#include` that brought a file in; none for the main file.
    pub fn included_from(&self, file: FileId) -> Location {
        self.files[file.index()].included_from
    }

    /// The expansion that a location lies in, if any.
    pub fn macro_use(&self, location: Location) -> Option<MacroUse> {
        if !location.is_in_macro() {
            return None;
        }
        let expansion = &self.expansions[self.expansions.partition_point(|e| e.start.0 <= location.0) - 1];
        let spelling = expansion.first.spelling.advance(location.offset_from(expansion.start));
        Some(MacroUse { spelling, ..expansion.first })
    }

    /// The place in a file where the outermost macro around `location` was used.
    pub fn file_location(&self, mut location: Location) -> Location {
        while let Some(step) = self.macro_use(location) {
            location = step.invocation;
        }
        location
    }

    pub fn file_of(&self, location: Location) -> Option<FileId> {
        let location = self.file_location(location);
        let after = self.files.partition_point(|file| file.start.0 <= location.0);
        after.checked_sub(1).map(|index| FileId(index as u32))
    }

    /// The place for errors about the shader as a whole.
    pub fn main_start(&self) -> Location {
        self.start(FileId(0))
    }

    /// Whether the text at `location`, or the macro use that made it, is in the main file.
    pub fn is_in_main_file(&self, location: Location) -> bool {
        self.file_of(location) == Some(FileId(0))
    }

    pub fn position(&self, location: Location) -> Option<Position<'_>> {
        let location = self.file_location(location);
        let id = self.file_of(location)?;
        let file = &self.files[id.index()];
        let text = file.text.as_str();
        let offset = location.offset_from(file.start);
        let starts = file.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1)).collect()
        });
        let physical_line = |offset: u32| starts.partition_point(|&start| start <= offset) as u32;
        let mut line = physical_line(offset);
        let start = starts[line as usize - 1];
        let end = starts.get(line as usize).map_or(text.len(), |&end| end as usize);
        let mut path = file.path.as_str();
        if let Some(mark) = file.line_marks[..file.line_marks.partition_point(|mark| mark.offset <= offset)].last() {
            line = mark.line.wrapping_add(line - physical_line(mark.offset));
            path = mark.path.as_deref().unwrap_or(path);
        }
        let line_text = text[start as usize..end].trim_end_matches(['\r', '\n']);
        Some(Position { file: id, path, line, column: offset - start + 1, line_text })
    }

    /// Which of two locations comes first in the translation unit.
    pub fn order(&self, a: Location, b: Location) -> Ordering {
        self.include_path(a).cmp(&self.include_path(b))
    }

    /// The `#include`s that lead to a location, outermost first, and the location.
    fn include_path(&self, mut location: Location) -> Vec<u32> {
        let mut path = Vec::new();
        while let Some(file) = self.file_of(location) {
            path.push(self.file_location(location).0);
            location = self.included_from(file);
        }
        path.reverse();
        path
    }
}
