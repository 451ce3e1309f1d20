//! `IDxcIncludeHandler`: the caller's as the compiler's files, and the default one, which reads the disk.

use std::io;
use std::path::{Path, PathBuf};

use hlslc::{Disk, FileSystem, SourceText};

use crate::abi::{Out, Outcome, Status, WideText, answer};
use crate::blob;
use crate::object::{Class, Interface, Reference, This, interface};

/// Without a handler there are no files.
pub struct Files<'a>(pub Option<&'a Reference>);

impl FileSystem for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<SourceText> {
        // Handlers expect DXC's spelling, in which a relative path starts with a dot.
        let path = if path.starts_with(".") { path.to_owned() } else { Path::new(".").join(path) };
        let source = self.0.and_then(|handler| handler.load_source(&path.to_string_lossy()));
        source.as_ref().map(blob::text_of).ok_or(io::ErrorKind::NotFound.into())
    }

    fn canonical_path(&self, path: &Path) -> PathBuf {
        Disk.canonical_path(path)
    }
}

pub struct DefaultHandler;

impl Class for DefaultHandler {
    const INTERFACES: &'static [Interface] = &[interface!([0x7f61fc7d_950d_467f_b3e3_3c02fb49187c], [load_source])];
}

pub fn load_file(path: WideText, code_page: u32) -> Outcome<Reference> {
    let bytes = std::fs::read(path.get().ok_or(Status::NULL_POINTER)?).map_err(|_| Status::FILE_NOT_FOUND)?;
    Ok(blob::owned(bytes, code_page))
}

extern "system" fn load_source(_: This<DefaultHandler>, path: WideText, out: Out<Option<Reference>>) -> Status {
    answer(out, || load_file(path, 0))
}
