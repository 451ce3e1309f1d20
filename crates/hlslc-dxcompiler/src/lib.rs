//! hlslc behind the binary interface of DXC's `dxcompiler` library. `docs/dxcompiler.md` lists what it serves.
//!
//! `abi` and `object` hold the pointers and the unsafe code. Each other file is one class: its value, a table of methods
//! for each of its interfaces in the order of `dxcapi.h`, and those methods.

#![allow(unsafe_code)]

mod abi;
mod arguments;
mod blob;
mod compiler;
mod container;
mod includes;
mod object;
mod pdb;
mod reflection;
mod result;
mod utilities;
mod version;

use abi::{Guid, In, Out, Status, answer, guid};
use object::{Lent, Reference};

const COMPILER: Guid = guid(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const COMPILER_ARGUMENTS: Guid = guid(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const UTILITIES: Guid = guid(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = guid(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
const CONTAINER_REFLECTION: Guid = guid(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
const CONTAINER_BUILDER: Guid = guid(0x94134294_411f_4574_b4d0_8741e25240d2);
const PDB_UTILITIES: Guid = guid(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);

#[unsafe(export_name = "DxcCreateInstance")]
extern "system" fn create_instance(class: In<Guid>, interface: In<Guid>, out: Out<Option<Reference>>) -> Status {
    answer(out, || {
        let object = match class.get()? {
            COMPILER => Reference::new(compiler::Compiler),
            COMPILER_ARGUMENTS => Reference::new(arguments::Arguments::default()),
            UTILITIES => Reference::new(utilities::Utilities),
            VALIDATOR => Reference::new(container::Validator),
            CONTAINER_REFLECTION => Reference::new(container::Reader::default()),
            CONTAINER_BUILDER => Reference::new(container::Builder::default()),
            PDB_UTILITIES => Reference::new(pdb::PdbReader::default()),
            _ => return Err(Status::CLASS_NOT_REGISTERED),
        };
        object.query(&interface.get()?)
    })
}

/// The allocator is not used.
#[unsafe(export_name = "DxcCreateInstance2")]
extern "system" fn create_instance_with_allocator(
    _: Lent,
    class: In<Guid>,
    interface: In<Guid>,
    out: Out<Option<Reference>>,
) -> Status {
    create_instance(class, interface, out)
}
