//! The C types of arguments and results. Only a caller makes the pointers, and it answers for what they point to.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

/// `HRESULT`
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[repr(transparent)]
pub struct Status(u32);

impl Status {
    pub const OK: Status = Status(0);
    pub const FALSE: Status = Status(1);
    pub const NOT_IMPLEMENTED: Status = Status(0x8000_4001);
    pub const NO_INTERFACE: Status = Status(0x8000_4002);
    pub const NULL_POINTER: Status = Status(0x8000_4003);
    pub const FAILED: Status = Status(0x8000_4005);
    pub const OUT_OF_BOUNDS: Status = Status(0x8000_000b);
    pub const CLASS_NOT_REGISTERED: Status = Status(0x8004_0154);
    pub const FILE_NOT_FOUND: Status = Status(0x8007_0002);
    pub const OUT_OF_MEMORY: Status = Status(0x8007_000e);
    pub const INVALID_ARGUMENT: Status = Status(0x8007_0057);
    pub const NOT_FOUND: Status = Status(0x8007_0490);
    pub const NOT_LOADED: Status = Status(0x8007_139f);
    pub const CONTAINER_INVALID: Status = Status(0x80aa_000d);
    pub const DUPLICATE_PART: Status = Status(0x80aa_0011);
    pub const MISSING_PART: Status = Status(0x80aa_0012);

    pub fn check(self) -> Outcome<()> {
        if (self.0 as i32) < 0 { Err(self) } else { Ok(()) }
    }
}

pub type Outcome<T> = Result<T, Status>;

/// Runs a method's work. A panic becomes a failure.
pub fn guard(work: impl FnOnce() -> Outcome<()>) -> Status {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Status::FAILED)).err().unwrap_or(Status::OK)
}

/// The same for a method with one result, which is left empty after a failure.
pub fn answer<T: Default, R: Into<T>>(out: Out<T>, work: impl FnOnce() -> Outcome<R>) -> Status {
    guard(|| {
        out.set(T::default())?;
        out.set(work()?.into())
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

/// From the digits in the order in which they are written.
pub const fn guid(digits: u128) -> Guid {
    Guid((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
}

/// A pointer to one argument, or to several.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn get(&self) -> Outcome<T>
    where
        T: Copy,
    {
        // SAFETY: the caller passes a valid pointer or null.
        unsafe { self.0.as_ref() }.copied().ok_or(Status::NULL_POINTER)
    }

    /// `count` is the argument that comes with the pointer.
    pub fn items(&self, count: usize) -> Outcome<&[T]> {
        match count {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(Status::NULL_POINTER),
            // SAFETY: the caller passes this many items.
            _ => Ok(unsafe { std::slice::from_raw_parts(self.0, count) }),
        }
    }
}

/// Where a result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// For a call that this library makes. The callee overwrites `place` without dropping it.
    pub fn to(place: &mut T) -> Out<T> {
        Out(place)
    }

    pub fn set(&self, value: T) -> Outcome<()> {
        if self.0.is_null() {
            return Err(Status::NULL_POINTER);
        }
        // SAFETY: the caller passes room for one value.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For a result that the caller can do without.
    pub fn offer(&self, value: impl FnOnce() -> T) {
        if !self.0.is_null() {
            _ = self.set(value());
        }
    }
}

/// `wchar_t`
#[cfg(windows)]
pub type Wide = u16;
#[cfg(not(windows))]
pub type Wide = u32;

/// The text with a terminator.
pub fn to_wide(text: &str) -> Vec<Wide> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(u32::from);
    units.chain([0]).collect()
}

pub fn from_utf32(units: impl Iterator<Item = u32>) -> String {
    units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// `LPCWSTR`
#[repr(transparent)]
pub struct WideText(*const Wide);

impl WideText {
    /// `text` has a terminator, and outlives the result.
    pub fn of(text: &[Wide]) -> WideText {
        WideText(text.as_ptr())
    }

    pub fn get(&self) -> Option<String> {
        // SAFETY: the caller passes a terminated string or null.
        let units = (!self.0.is_null())
            .then(|| (0..).map(|index| unsafe { *self.0.add(index) }))?
            .take_while(|unit| *unit != 0);
        #[cfg(windows)]
        return Some(String::from_utf16_lossy(&units.collect::<Vec<_>>()));
        #[cfg(not(windows))]
        Some(from_utf32(units))
    }
}

/// `LPCSTR`
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// `text` outlives the result.
    pub fn of(text: &CStr) -> Text {
        Text(text.as_ptr())
    }

    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller passes a terminated string or null.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// `DxcBuffer`
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Buffer {
    data: *const u8,
    size: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the caller passes this many bytes.
        if self.data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(self.data, self.size) } }
    }
}

#[cfg(windows)]
#[link(name = "ole32")]
#[link(name = "oleaut32")]
unsafe extern "system" {
    #[link_name = "CoTaskMemAlloc"]
    safe fn allocate(size: usize) -> *mut c_void;
    fn SysAllocStringLen(text: *const Wide, length: u32) -> *mut c_void;
}

// This is what DXC's headers make of `CoTaskMemAlloc` elsewhere.
#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "malloc"]
    safe fn allocate(size: usize) -> *mut c_void;
}

/// Memory that the caller frees.
#[derive(Default)]
#[repr(transparent)]
pub struct Allocated(*mut c_void);

impl Allocated {
    /// For `CoTaskMemFree`.
    pub fn copy_of<T: Copy>(items: &[T]) -> Outcome<Allocated> {
        let memory = ptr::NonNull::new(allocate(size_of_val(items))).ok_or(Status::OUT_OF_MEMORY)?.as_ptr();
        // SAFETY: the memory is new, large enough, and aligned for any character.
        unsafe { ptr::copy_nonoverlapping(items.as_ptr(), memory.cast(), items.len()) };
        Ok(Allocated(memory))
    }

    /// A `BSTR`, for `SysFreeString`.
    pub fn counted_string(text: &str) -> Outcome<Allocated> {
        let wide = to_wide(text);
        let length = wide.len() as u32 - 1;
        #[cfg(windows)]
        // SAFETY: the text has this length.
        return Ok(Allocated(unsafe { SysAllocStringLen(wide.as_ptr(), length) }));
        // The size in bytes stands before the first character.
        #[cfg(not(windows))]
        Ok(Allocated(Allocated::copy_of(&[&[length * 4], &wide[..]].concat())?.0.wrapping_byte_add(4)))
    }
}
