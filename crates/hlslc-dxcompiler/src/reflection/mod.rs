//! Direct3D's reflection interfaces over hlslc's reflection data. All counts of instructions are 0.

mod bindings;
mod buffers;
mod library;
mod shader;

use std::ffi::{CStr, CString};

use hlslc::Stage;
use hlslc::reflection::{EntryPoint, Reflection};

use crate::abi::{Outcome, Status, Text};
use crate::object::Reference;

/// An `ID3D12ShaderReflection` or an `ID3D12LibraryReflection`.
pub fn create(object: &[u8]) -> Outcome<Reference> {
    let reflection = hlslc::reflect(object).filter(|it| it.target == "dxil").ok_or(Status::INVALID_ARGUMENT)?;
    match &reflection.entry_points[..] {
        [entry] if !reflection.profile.starts_with("lib") => {
            Ok(Reference::new(shader::Shader::new(&reflection, entry)))
        }
        _ => Ok(Reference::new(library::Library::new(&reflection))),
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

fn is_named(own: &CStr, wanted: Text) -> bool {
    wanted.get() == Some(own)
}

/// The stage and the shader model, as the `D3D12_SHVER_*` macros read them.
fn version(reflection: &Reflection, entry: &EntryPoint) -> u32 {
    let minor = reflection.profile.rsplit('_').next().and_then(|minor| minor.parse().ok()).unwrap_or(0u32);
    Stage::from_name(entry.stage).unwrap_or(Stage::Library) as u32 * 0x10000 + 0x60 + minor
}
