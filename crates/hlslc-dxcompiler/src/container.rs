//! The classes that work on containers: `IDxcValidator`, `IDxcContainerReflection` and `IDxcContainerBuilder`.

use std::sync::Mutex;

use hlslc_dxil::{PartName, Parts, container_in_pdb, is_signed};

use crate::abi::{Buffer, Guid, In, Out, Outcome, Status, answer, guard};
use crate::arguments::lock;
use crate::object::{Class, Interface, Lent, Reference, This, interface};
use crate::result::{Kind, Results};
use crate::{blob, reflection, version};

const NOT_SIGNED: &str =
    "the container is not signed; hlslc passes only signed containers, as it lacks the validator's rules";
/// The parts that can be added to a container, or taken from it, without making it invalid.
const OPTIONAL_PARTS: [&PartName; 7] = [b"ILDB", b"ILDN", b"RTS0", b"PRIV", b"STAT", b"SRCI", b"PDBI"];

pub struct Validator;

impl Class for Validator {
    const INTERFACES: &'static [Interface] = &[
        interface!(
            [0xa6e82bd2_1fd7_4826_9811_2857e797f49a, 0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92],
            [validate, validate_with_debug]
        ),
        interface!(version::INFO, [version::number, version::flags, version::commit]),
    ];
}

extern "system" fn validate(_: This<Validator>, container: Lent, _flags: u32, out: Out<Option<Reference>>) -> Status {
    answer(out, || {
        let container = container.get()?;
        Ok(Reference::new(match is_signed(container.bytes()) {
            true => Results::new(Kind::Object, Ok(container.clone()), ""),
            false => Results::failure(Status::CONTAINER_INVALID, NOT_SIGNED),
        }))
    })
}

extern "system" fn validate_with_debug(
    this: This<Validator>,
    container: Lent,
    flags: u32,
    _: In<Buffer>,
    out: Out<Option<Reference>>,
) -> Status {
    validate(this, container, flags, out)
}

/// The container that a blob is, or that a PDB holds.
pub fn container_of(blob: &Reference) -> Outcome<Reference> {
    let container = container_in_pdb(blob.bytes()).map_or_else(|| blob.clone(), blob::binary);
    Parts::read(container.bytes()).ok_or(Status::CONTAINER_INVALID)?;
    Ok(container)
}

#[derive(Default)]
pub struct Reader(Mutex<Option<Reference>>);

impl Class for Reader {
    const INTERFACES: &'static [Interface] = &[interface!(
        [0xd2c21b26_8350_4bdc_976a_331ce6f4c54c],
        [load, part_count, part_name, part_content, find_part, reflect_part]
    )];
}

impl Reader {
    fn with_parts<T>(&self, work: impl FnOnce(&Reference, Parts) -> Outcome<T>) -> Outcome<T> {
        let container = lock(&self.0).clone().ok_or(Status::NOT_LOADED)?;
        work(&container, Parts::read(container.bytes()).ok_or(Status::CONTAINER_INVALID)?)
    }
}

fn part_at<'a>(parts: &Parts<'a>, index: u32) -> Outcome<(PartName, &'a [u8])> {
    parts.0.get(index as usize).copied().ok_or(Status::OUT_OF_BOUNDS)
}

extern "system" fn load(this: This<Reader>, container: Lent) -> Status {
    guard(|| {
        *lock(&this.0) = container.get().ok().map(container_of).transpose()?;
        Ok(())
    })
}

extern "system" fn part_count(this: This<Reader>, out: Out<u32>) -> Status {
    answer(out, || this.with_parts(|_, parts| Ok(parts.0.len() as u32)))
}

extern "system" fn part_name(this: This<Reader>, index: u32, out: Out<u32>) -> Status {
    answer(out, || this.with_parts(|_, parts| Ok(u32::from_le_bytes(part_at(&parts, index)?.0))))
}

extern "system" fn part_content(this: This<Reader>, index: u32, out: Out<Option<Reference>>) -> Status {
    answer(out, || this.with_parts(|_, parts| Ok(blob::binary(part_at(&parts, index)?.1))))
}

extern "system" fn find_part(this: This<Reader>, name: u32, out: Out<u32>) -> Status {
    let position = |parts: Parts| parts.0.iter().position(|part| part.0 == name.to_le_bytes());
    answer(out, || this.with_parts(|_, parts| position(parts).map(|index| index as u32).ok_or(Status::NOT_FOUND)))
}

extern "system" fn reflect_part(this: This<Reader>, index: u32, id: In<Guid>, out: Out<Option<Reference>>) -> Status {
    answer(out, || {
        this.with_parts(|container, parts| match &part_at(&parts, index)?.0 {
            b"DXIL" | b"ILDB" | b"STAT" => reflection::create(container.bytes())?.query(&id.get()?),
            _ => Err(Status::NOT_IMPLEMENTED),
        })
    })
}

#[derive(Default)]
pub struct Builder(Mutex<Vec<(PartName, Vec<u8>)>>);

impl Class for Builder {
    const INTERFACES: &'static [Interface] =
        &[interface!([0x334b1f50_2292_4b35_99a1_25588d8c17fe], [load_parts, add_part, remove_part, serialize])];
}

fn optional_part(name: u32) -> Outcome<PartName> {
    Some(name.to_le_bytes()).filter(|name| OPTIONAL_PARTS.contains(&name)).ok_or(Status::INVALID_ARGUMENT)
}

/// The result will be signed, so only a signed container is taken.
extern "system" fn load_parts(this: This<Builder>, container: Lent) -> Status {
    guard(|| {
        let bytes = container.get()?.bytes();
        let parts = Parts::read(bytes).filter(|_| is_signed(bytes)).ok_or(Status::CONTAINER_INVALID)?;
        *lock(&this.0) = parts.0.into_iter().map(|(name, data)| (name, data.into())).collect();
        Ok(())
    })
}

extern "system" fn add_part(this: This<Builder>, name: u32, data: Lent) -> Status {
    guard(|| {
        let (name, mut parts) = (optional_part(name)?, lock(&this.0));
        if parts.iter().any(|part| part.0 == name) {
            return Err(Status::DUPLICATE_PART);
        }
        // Private data can have any size, so it stays last.
        let position = parts.iter().position(|part| &part.0 == b"PRIV").unwrap_or(parts.len());
        parts.insert(position, (name, data.get()?.bytes().into()));
        Ok(())
    })
}

extern "system" fn remove_part(this: This<Builder>, name: u32) -> Status {
    guard(|| {
        let (name, mut parts) = (optional_part(name)?, lock(&this.0));
        let position = parts.iter().position(|part| part.0 == name).ok_or(Status::MISSING_PART)?;
        parts.remove(position);
        Ok(())
    })
}

extern "system" fn serialize(this: This<Builder>, out: Out<Option<Reference>>) -> Status {
    answer(out, || {
        let container = Parts(lock(&this.0).iter().map(|(name, data)| (*name, &data[..])).collect()).assemble();
        Ok(Reference::new(Results::new(Kind::Object, Ok(blob::binary(container)), "")))
    })
}
