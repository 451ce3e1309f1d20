//! Reading finished objects of either target, ours or DXC's.

use std::borrow::Cow;
use std::panic::{UnwindSafe, catch_unwind};

use crate::reflection::Reflection;

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// A PDB stands for the container in it.
fn container(object: &[u8]) -> Cow<'_, [u8]> {
    hlslc_dxil::container_in_pdb(object).map_or(object.into(), Cow::from)
}

/// The `rspirv` crate panics on some damaged modules.
fn guarded<T>(read: impl FnOnce() -> Option<T> + UnwindSafe) -> Option<T> {
    catch_unwind(read).ok()?
}

/// Describes a DXIL container, a PDB, a reflection blob or a SPIR-V module. Gives nothing for other or damaged bytes.
pub fn reflect(object: &[u8]) -> Option<Reflection> {
    if object.starts_with(&SPIRV_MAGIC) {
        guarded(|| hlslc_spirv::reflect(object))
    } else {
        hlslc_dxil::reflect(&container(object))
    }
}

/// Lists a DXIL container, a PDB or a SPIR-V module. Gives nothing for other or damaged bytes.
pub fn disassemble(object: &[u8]) -> Option<String> {
    if object.starts_with(&SPIRV_MAGIC) {
        guarded(|| hlslc_spirv::listing(object).ok())
    } else {
        hlslc_dxil::disassemble(&container(object))
    }
}
