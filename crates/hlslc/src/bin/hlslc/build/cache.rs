//! The files of a build, each read once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use hlslc::{Disk, FileSystem, SourceText};
use xxhash_rust::xxh3::xxh3_64;

struct File {
    text: io::Result<SourceText>,
    hash: OnceLock<u64>,
}

/// All jobs see a file as it was when the first read it, and that is the version recorded for them.
#[derive(Default)]
pub struct FileCache(RwLock<HashMap<OsString, Arc<File>>>);

impl FileCache {
    fn file(&self, path: &Path) -> Arc<File> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()) {
            return known.clone();
        }
        let file = Arc::new(File { text: Disk.read(path), hash: OnceLock::new() });
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert(file).clone()
    }

    /// A hash of a file's text; 0 if there is no such file.
    pub fn hash(&self, path: &Path) -> u64 {
        let file = self.file(path);
        *file.hash.get_or_init(|| file.text.as_ref().map_or(0, |text| xxh3_64(text.as_str().as_bytes()) | 1))
    }
}

impl FileSystem for FileCache {
    fn read(&self, path: &Path) -> io::Result<SourceText> {
        match &self.file(path).text {
            Ok(text) => Ok(text.clone()),
            Err(error) => Err(error
                .raw_os_error()
                .map_or_else(|| io::Error::new(error.kind(), error.to_string()), io::Error::from_raw_os_error)),
        }
    }

    fn canonical_path(&self, path: &Path) -> PathBuf {
        Disk.canonical_path(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
