//! Writing outputs so that a failure, a full disk or a kill leaves the earlier ones as they were.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Files that are written under temporary names, and take their places together.
pub struct Outputs<'a> {
    folder: &'a Path,
    inputs: &'a [PathBuf],
    /// The paths as they were given.
    added: Vec<PathBuf>,
    /// Temporary and final paths.
    staged: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Outputs<'a> {
    /// Relative paths start from `folder`. No output will replace one of `inputs`.
    pub fn in_folder(folder: &'a Path, inputs: &'a [PathBuf]) -> Self {
        Outputs { folder, inputs, added: Vec::new(), staged: Vec::new() }
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<(), String> {
        self.added.push(path.into());
        self.stage(&self.folder.join(path), bytes).map_err(|error| format!("cannot write '{path}': {error}"))
    }

    pub fn add_or_print(&mut self, path: Option<&str>, bytes: &[u8]) -> Result<(), String> {
        path.map_or_else(|| print(bytes), |path| self.add(path, bytes))
    }

    fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let destination = match fs::metadata(path) {
            // A device or a pipe can't be replaced, only written to.
            Ok(existing) if !existing.is_file() => return fs::write(path, bytes),
            Ok(_) if self.is_input(path) => return Err(io::Error::other("it is an input of this compilation")),
            Ok(_) if path.is_symlink() => path.canonicalize()?,
            _ => path.to_owned(),
        };
        let name = xxhash_rust::xxh3::xxh3_64(destination.as_os_str().as_encoded_bytes());
        let temporary =
            destination.with_file_name(format!(".hlslc-{}-{}-{name:x}.tmp", std::process::id(), self.staged.len()));
        let (temporary, _) = self.staged.push_mut((temporary, destination));
        match (fs::write(&temporary, bytes), temporary.parent()) {
            (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder)?;
                fs::write(temporary, bytes)
            }
            (result, _) => result,
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        let mut namesakes = self.inputs.iter().filter(|input| input.file_name() == path.file_name());
        namesakes.any(|input| input.canonicalize().ok() == path.canonicalize().ok())
    }

    /// Moves the files into place, in the order in which they were added, and gives their paths.
    pub fn commit(mut self) -> Result<Vec<PathBuf>, String> {
        for (temporary, path) in &self.staged {
            fs::rename(temporary, path).map_err(|error| format!("cannot write '{}': {error}", path.display()))?;
        }
        self.staged.clear();
        Ok(std::mem::take(&mut self.added))
    }
}

impl Drop for Outputs<'_> {
    fn drop(&mut self) {
        for (temporary, _) in &self.staged {
            _ = fs::remove_file(temporary);
        }
    }
}

/// Writes to standard output. A reader that stops early is no error.
pub fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write to standard output: {error}")),
        _ => Ok(()),
    }
}
