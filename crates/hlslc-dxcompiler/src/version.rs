//! The `IDxcVersionInfo` interfaces, which several classes have.

use crate::abi::{Allocated, Out, Status, answer, guard};
use crate::object::Lent;

pub const INFO: [u128; 2] = [0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e, 0xfb6904c4_42f0_4b62_9c46_983af7da7c83];
pub const CUSTOM_INFO: [u128; 1] = [0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e];

/// Engines put this in the keys of their shader caches.
const NAME: &str = concat!("hlslc-", env!("CARGO_PKG_VERSION"), "\0");

/// That of the DXC whose containers these are.
pub extern "system" fn number(_: Lent, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| major.set(1).and(minor.set(hlslc_dxil::DEFAULT_VALIDATOR.0.into())))
}

pub extern "system" fn flags(_: Lent, out: Out<u32>) -> Status {
    guard(|| out.set(0))
}

pub extern "system" fn commit(this: Lent, count: Out<u32>, hash: Out<Allocated>) -> Status {
    guard(|| count.set(0).and_then(|()| name(this, hash).check()))
}

pub extern "system" fn name(_: Lent, out: Out<Allocated>) -> Status {
    answer(out, || Allocated::copy_of(NAME.as_bytes()))
}
