//! `IDxcUtils`, and the older `IDxcLibrary`, which has many of the same methods.

use hlslc_dxil::{Parts, container_in_pdb};

use crate::abi::{Buffer, Guid, In, Out, Status, WideText, answer, guard};
use crate::arguments::{Arguments, Define, define_flags, join, texts};
use crate::includes::{self, DefaultHandler};
use crate::object::{Class, Interface, Lent, Reference, This, interface};
use crate::{blob, reflection};

pub struct Utilities;

type Created = Out<Option<Reference>>;

impl Class for Utilities {
    const INTERFACES: &'static [Interface] = &[
        interface!(
            [0x4605c4cb_2019_492a_ada4_65f20bb7d67f],
            [
                part_of_blob,
                pin,
                take_over,
                copy,
                load_file,
                stream,
                include_handler,
                as_utf8,
                as_wide,
                container_part,
                reflect,
                build_arguments,
                pdb_contents
            ]
        ),
        interface!(
            [0xe5204dc7_d18c_4c3c_bdfb_851673980fe7],
            [set_allocator, part_of_blob, load_file, pin, copy, take_over, include_handler, stream, as_utf8, as_wide]
        ),
    ];
}

extern "system" fn set_allocator(_: This<Utilities>, _: Lent) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn stream(_: This<Utilities>, _: Lent, out: Created) -> Status {
    answer(out, || Err::<Reference, _>(Status::NOT_IMPLEMENTED))
}

extern "system" fn part_of_blob(_: This<Utilities>, whole: Lent, offset: u32, size: u32, out: Created) -> Status {
    answer(out, || blob::part_of(whole.get()?, offset as usize..(offset as usize).saturating_add(size as usize)))
}

extern "system" fn pin(_: This<Utilities>, data: In<u8>, size: u32, code_page: u32, out: Created) -> Status {
    answer(out, || Ok(blob::pinned(data.items(size as usize)?, code_page)))
}

extern "system" fn copy(_: This<Utilities>, data: In<u8>, size: u32, code_page: u32, out: Created) -> Status {
    answer(out, || Ok(blob::owned(data.items(size as usize)?.into(), code_page)))
}

/// Copies the memory and frees it at once.
extern "system" fn take_over(
    _: This<Utilities>,
    data: In<u8>,
    allocator: Lent,
    size: u32,
    code_page: u32,
    out: Created,
) -> Status {
    answer(out, || {
        let blob = blob::owned(data.items(size as usize)?.into(), code_page);
        allocator.get()?.free(data);
        Ok(blob)
    })
}

extern "system" fn load_file(_: This<Utilities>, path: WideText, code_page: In<u32>, out: Created) -> Status {
    answer(out, || includes::load_file(path, code_page.get().unwrap_or(0)))
}

extern "system" fn include_handler(_: This<Utilities>, out: Created) -> Status {
    answer(out, || Ok(Reference::new(DefaultHandler)))
}

extern "system" fn as_utf8(_: This<Utilities>, text: Lent, out: Created) -> Status {
    answer(out, || Ok(blob::utf8(blob::text_of(text.get()?).as_str())))
}

extern "system" fn as_wide(_: This<Utilities>, text: Lent, out: Created) -> Status {
    answer(out, || Ok(blob::wide(blob::text_of(text.get()?).as_str())))
}

extern "system" fn container_part(
    _: This<Utilities>,
    container: In<Buffer>,
    name: u32,
    data: Out<*const u8>,
    size: Out<u32>,
) -> Status {
    answer(data, || {
        let container = container.get()?;
        let part = Parts::read(container.bytes()).ok_or(Status::CONTAINER_INVALID)?.get(&name.to_le_bytes());
        let part = part.ok_or(Status::MISSING_PART)?;
        size.set(part.len() as u32).map(|()| part.as_ptr())
    })
}

extern "system" fn reflect(_: This<Utilities>, object: In<Buffer>, id: In<Guid>, out: Created) -> Status {
    answer(out, || reflection::create(object.get()?.bytes())?.query(&id.get()?))
}

extern "system" fn build_arguments(
    _: This<Utilities>,
    name: WideText,
    entry: WideText,
    profile: WideText,
    others: In<WideText>,
    count: u32,
    defines: In<Define>,
    define_count: u32,
    out: Created,
) -> Status {
    answer(out, || {
        let arguments = Arguments::default();
        arguments.add(name.get().filter(|name| !name.is_empty()));
        arguments.add(join(texts(others, count)?, define_flags(defines, define_count)?, entry, profile));
        Ok(Reference::new(arguments))
    })
}

extern "system" fn pdb_contents(_: This<Utilities>, pdb: Lent, hash: Created, container: Created) -> Status {
    guard(|| {
        let bytes = container_in_pdb(pdb.get()?.bytes()).ok_or(Status::FAILED)?;
        hash.offer(|| Parts::read(&bytes)?.get(b"HASH")?.get(4..).map(blob::binary));
        container.set(Some(blob::binary(bytes)))
    })
}
