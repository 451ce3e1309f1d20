//! `IDxcBlob` and the interfaces that say how its text is encoded.

use std::any::Any;
use std::ops::Range;

use hlslc::SourceText;

use crate::abi::{Out, Outcome, Status, Wide, from_utf32, guard, to_wide};
use crate::object::{Class, Interface, Reference, This, interface};

const BLOB: u128 = 0x8ba5fb08_5195_40e2_ac58_0d989c3a0102;
pub const WITH_ENCODING: u128 = 0x7241d424_2646_4191_97c0_98e96e42fc68;
const WIDE_STRING: u128 = 0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84;
const UTF8_STRING: u128 = 0x3da636c9_ba71_4024_a301_30cbf125305b;

const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF32: u32 = 12000;
const WIDE: u32 = if cfg!(windows) { UTF16 } else { UTF32 };

pub struct Blob {
    bytes: *const [u8],
    /// 0 if it is not known.
    code_page: u32,
    /// In characters, if a terminator follows them.
    string_length: Option<usize>,
    _owner: Option<Box<dyn Any>>,
}

impl Class for Blob {
    const INTERFACES: &'static [Interface] = &[interface!(
        [BLOB, WITH_ENCODING, WIDE_STRING, UTF8_STRING],
        [pointer, size, encoding, pointer, string_length]
    )];

    fn offers(&self, id: u128) -> bool {
        match id {
            WIDE_STRING => self.string_length.is_some() && self.code_page == WIDE,
            UTF8_STRING => self.string_length.is_some() && self.code_page == UTF8,
            _ => true,
        }
    }
}

/// `bytes` stay where they are for as long as `owner` lives, or else as long as the caller has promised.
fn new(bytes: *const [u8], code_page: u32, string_length: Option<usize>, owner: Option<Box<dyn Any>>) -> Reference {
    Reference::new(Blob { bytes, code_page, string_length, _owner: owner })
}

pub fn owned(bytes: Vec<u8>, code_page: u32) -> Reference {
    new(&raw const *bytes, code_page, None, Some(Box::new(bytes)))
}

pub fn binary(bytes: impl Into<Vec<u8>>) -> Reference {
    owned(bytes.into(), 0)
}

pub fn pinned(bytes: &[u8], code_page: u32) -> Reference {
    new(bytes, code_page, None, None)
}

pub fn part_of(whole: &Reference, range: Range<usize>) -> Outcome<Reference> {
    let bytes = whole.bytes().get(range).ok_or(Status::INVALID_ARGUMENT)?;
    Ok(new(bytes, whole.code_page(), None, Some(Box::new(whole.clone()))))
}

/// The size counts the terminator, unless the text is empty.
fn string<T: 'static>(units: Vec<T>, code_page: u32) -> Reference {
    let size = if units.len() > 1 { size_of_val(&units[..]) } else { 0 };
    new(
        std::ptr::slice_from_raw_parts(units.as_ptr().cast(), size),
        code_page,
        Some(units.len() - 1),
        Some(Box::new(units)),
    )
}

pub fn utf8(text: &str) -> Reference {
    string([text.as_bytes(), &[0]].concat(), UTF8)
}

pub fn wide(text: &str) -> Reference {
    string::<Wide>(to_wide(text), WIDE)
}

/// Text without its terminator. Unless the code page says otherwise, it is read as the command reads a file.
pub fn decode(bytes: &[u8], code_page: u32) -> SourceText {
    let bytes = match code_page {
        UTF16 => String::from_utf16_lossy(
            &bytes.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect::<Vec<_>>(),
        )
        .into(),
        UTF32 => from_utf32(bytes.as_chunks().0.iter().map(|unit| u32::from_le_bytes(*unit))).into(),
        _ => bytes.to_vec(),
    };
    let text = SourceText::decode(bytes);
    if text.as_str().ends_with('\0') { text.as_str().trim_end_matches('\0').into() } else { text }
}

pub fn text_of(blob: &Reference) -> SourceText {
    decode(blob.bytes(), blob.code_page())
}

extern "system" fn pointer(this: This<Blob>) -> *const u8 {
    this.bytes.cast()
}

extern "system" fn size(this: This<Blob>) -> usize {
    this.bytes.len()
}

extern "system" fn encoding(this: This<Blob>, is_known: Out<u32>, code_page: Out<u32>) -> Status {
    guard(|| is_known.set((this.code_page != 0).into()).and(code_page.set(this.code_page)))
}

extern "system" fn string_length(this: This<Blob>) -> usize {
    this.string_length.unwrap_or(0)
}
