//! `IDxcOperationResult` and `IDxcResult`.

use crate::abi::{Guid, In, Out, Status, answer};
use crate::blob;
use crate::object::{Class, Interface, Reference, This, interface};

/// `DXC_OUT_KIND`
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object = 1,
    Errors,
    Pdb,
    ShaderHash,
    Disassembly,
    Hlsl,
    Text,
    Reflection,
    RootSignature,
}

pub struct Product {
    kind: Kind,
    pub blob: Reference,
    /// The file that the arguments name for it.
    pub name: Option<String>,
}

pub struct Results {
    status: Status,
    primary: Kind,
    products: Vec<Product>,
}

impl Class for Results {
    const INTERFACES: &'static [Interface] = &[interface!(
        [0xcedb484a_d4e9_445a_b991_ca21ca157dc2, 0x58346cda_dde7_4497_9461_6f87af5e0659],
        [status, primary_output, errors, has_output, output, output_count, kind_at, primary_kind]
    )];
}

impl Results {
    /// A failure has an empty primary output, as in DXC.
    pub fn new(primary: Kind, blob: Result<Reference, Status>, messages: &str) -> Results {
        let mut results =
            Results { status: blob.as_ref().err().copied().unwrap_or(Status::OK), primary, products: Vec::new() };
        results.add(primary, Some(blob.unwrap_or_else(|_| blob::utf8(""))), None);
        results.add(Kind::Errors, Some(blob::utf8(messages)), None);
        results
    }

    pub fn failure(status: Status, message: &str) -> Results {
        Results::new(Kind::Object, Err(status), &format!("error: {message}\n"))
    }

    pub fn add(&mut self, kind: Kind, blob: Option<Reference>, name: Option<String>) {
        self.products.extend(blob.map(|blob| Product { kind, blob, name }));
    }

    pub fn name(&mut self, kind: Kind, name: &Option<String>) {
        self.products
            .iter_mut()
            .filter(|product| product.kind == kind)
            .for_each(|product| product.name.clone_from(name));
    }

    pub fn get(&self, kind: u32) -> Result<&Product, Status> {
        self.products.iter().find(|product| product.kind as u32 == kind).ok_or(Status::INVALID_ARGUMENT)
    }
}

extern "system" fn status(this: This<Results>, out: Out<Status>) -> Status {
    answer(out, || Ok(this.status))
}

extern "system" fn primary_output(this: This<Results>, out: Out<Option<Reference>>) -> Status {
    answer(out, || Ok(this.get(this.primary as u32)?.blob.clone()))
}

extern "system" fn errors(this: This<Results>, out: Out<Option<Reference>>) -> Status {
    answer(out, || Ok(this.get(Kind::Errors as u32)?.blob.clone()))
}

extern "system" fn has_output(this: This<Results>, kind: u32) -> u32 {
    this.get(kind).is_ok().into()
}

extern "system" fn output(
    this: This<Results>,
    kind: u32,
    id: In<Guid>,
    out: Out<Option<Reference>>,
    name: Out<Option<Reference>>,
) -> Status {
    name.offer(|| None);
    answer(out, || {
        let product = this.get(kind)?;
        let blob = product.blob.query(&id.get()?)?;
        name.offer(|| product.name.as_deref().map(blob::wide));
        Ok(blob)
    })
}

extern "system" fn output_count(this: This<Results>) -> u32 {
    this.products.len() as u32
}

extern "system" fn kind_at(this: This<Results>, index: u32) -> u32 {
    this.products.get(index as usize).map_or(0, |product| product.kind as u32)
}

extern "system" fn primary_kind(this: This<Results>) -> u32 {
    this.primary as u32
}
