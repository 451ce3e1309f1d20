//! Where source text comes from.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The decoded text of a file. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct SourceText(Arc<String>);

impl SourceText {
    /// The most bytes that one file may have.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Decodes UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD, which is harmless in comments.
    pub fn decode(bytes: Vec<u8>) -> SourceText {
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            let (text, ..): (Cow<str>, _, _) = encoding_rs::UTF_8.decode(error.as_bytes());
            text.into_owned()
        });
        text.into()
    }

    /// The text, without a byte order mark.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.strip_prefix('\u{feff}').unwrap_or(&self.0)
    }
}

impl From<String> for SourceText {
    fn from(text: String) -> Self {
        // A file with no line feed may end its lines with carriage returns alone.
        SourceText(Arc::new(if text.contains('\n') { text } else { text.replace('\r', "\n") }))
    }
}

impl From<&str> for SourceText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Gives the compiler the files that `#include` names.
pub trait FileSystem {
    /// Reads a file. After an error of the kind `NotFound`, the search goes on in the next include folder.
    fn read(&self, path: &Path) -> io::Result<SourceText>;

    /// The one name of a file that has several. `#pragma once` asks this only about files with the same text.
    fn canonical_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The names in a folder, to explain an include that is misspelled in letter case.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The operating system's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<SourceText> {
        let file = std::fs::File::open(path)?;
        let limit = SourceText::MAX_BYTES as u64;
        let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "the file exceeds the limit of 256 MiB");
        let size = file.metadata()?.len();
        if size > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(too_large());
        }
        Ok(SourceText::decode(bytes))
    }

    fn canonical_path(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}

/// Files held in memory, by path. With none added, every include fails.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(HashMap<PathBuf, SourceText>);

impl MemoryFiles {
    pub fn add(&mut self, path: impl AsRef<Path>, text: impl Into<SourceText>) -> &mut Self {
        self.0.insert(self.canonical_path(path.as_ref()), text.into());
        self
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<SourceText> {
        self.0.get(&self.canonical_path(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn canonical_path(&self, path: &Path) -> PathBuf {
        use std::path::Component;
        let mut result = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if result.file_name().is_some() => _ = result.pop(),
                other => result.push(other),
            }
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_files_as_editors_save_them() {
        let decode = |bytes: &[u8]| SourceText::decode(bytes.to_vec()).as_str().to_owned();
        assert_eq!(decode(b"\xef\xbb\xbfint"), "int");
        assert_eq!(decode(b"\xff\xfei\0n\0t\0"), "int");
        assert_eq!(decode(b"//\xe9\nint"), "//\u{fffd}\nint");
    }
}
