//! COM objects: a Rust value with a reference count and a table of methods for each interface.
//!
//! As in DXC since 2023, `IUnknown` has no virtual destructor on any system.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::abi::{Guid, In, Out, Outcome, Status, WideText, answer, guid, to_wide};

pub type Method = *const ();

/// A table of methods, and the ids of the interfaces that it starts with.
pub struct Interface {
    pub ids: &'static [u128],
    pub methods: &'static [Method],
}

/// An [`Interface`] of `Self` whose methods follow those of `IUnknown`.
macro_rules! interface {
    ($ids:expr, [$($method:expr),* $(,)?]) => {
        $crate::object::Interface {
            ids: &$ids,
            methods: &[
                $crate::object::query_interface::<Self> as _,
                $crate::object::add_reference::<Self> as _,
                $crate::object::release::<Self> as _,
                $($method as _),*
            ],
        }
    };
}
pub(crate) use interface;

const UNKNOWN: Guid = guid(0x00000000_0000_0000_c000_000000000046);
const MAX_INTERFACES: usize = 4;

pub trait Class: Sized + 'static {
    const INTERFACES: &'static [Interface];

    /// Whether this value has an interface of its class.
    fn offers(&self, _id: u128) -> bool {
        true
    }
}

/// What an interface pointer points to.
#[repr(C)]
struct Face<T> {
    methods: *const Method,
    object: *mut Object<T>,
}

struct Object<T> {
    faces: [Face<T>; MAX_INTERFACES],
    references: AtomicU32,
    value: T,
}

/// The first argument of a method.
#[repr(transparent)]
pub struct This<T>(NonNull<Face<T>>);

impl<T> This<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: only the tables of `T` hold methods with this argument, and the caller has a reference.
        unsafe { &*self.0.as_ref().object }
    }
}

impl<T> Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().value
    }
}

pub extern "system" fn query_interface<T: Class>(this: This<T>, id: In<Guid>, out: Out<Option<Reference>>) -> Status {
    answer(out, || {
        let wanted = id.get()?;
        let has = |interface: &Interface| interface.ids.iter().any(|id| guid(*id) == wanted && this.offers(*id));
        let index =
            if wanted == UNKNOWN { 0 } else { T::INTERFACES.iter().position(has).ok_or(Status::NO_INTERFACE)? };
        this.object().references.fetch_add(1, Ordering::Relaxed);
        Ok(Reference(NonNull::from(&this.object().faces[index]).cast()))
    })
}

pub extern "system" fn add_reference<T>(this: This<T>) -> u32 {
    this.object().references.fetch_add(1, Ordering::Relaxed) + 1
}

pub extern "system" fn release<T>(this: This<T>) -> u32 {
    let left = this.object().references.fetch_sub(1, Ordering::AcqRel) - 1;
    if left == 0 {
        // SAFETY: `Reference::new` made the box, and this was the last reference.
        drop(unsafe { Box::from_raw(this.0.as_ref().object) });
    }
    left
}

/// A counted reference to any COM object, ours or the caller's.
#[repr(transparent)]
pub struct Reference(NonNull<*const Method>);

/// Calls the method in a slot. The object must have the interface that gives the slot this signature.
macro_rules! call {
    ($object:expr, $slot:literal, fn($($parameter:ty),*) -> $result:ty $(, $argument:expr)*) => {{
        type Signature = extern "system" fn(NonNull<*const Method>, $($parameter),*) -> $result;
        let this = $object.0;
        // SAFETY: the reference keeps the object alive, and its interface is the one that `dxcapi.h` declares.
        let method = unsafe { std::mem::transmute::<Method, Signature>(*this.as_ref().add($slot)) };
        method(this, $($argument),*)
    }};
}

impl Reference {
    /// A new object, by its first interface.
    pub fn new<T: Class>(value: T) -> Reference {
        const { assert!(T::INTERFACES.len() <= MAX_INTERFACES) };
        let object = Box::into_raw(Box::<Object<T>>::new_uninit()).cast::<Object<T>>();
        let methods =
            |index| T::INTERFACES.get(index).map_or(ptr::null(), |interface: &Interface| interface.methods.as_ptr());
        let faces = std::array::from_fn(|index| Face { methods: methods(index), object });
        // SAFETY: the memory is that of a box of this type.
        unsafe {
            object.write(Object { faces, references: AtomicU32::new(1), value });
            Reference(NonNull::new_unchecked(&raw mut (*object).faces).cast())
        }
    }

    pub fn query(&self, id: &Guid) -> Outcome<Reference> {
        let mut found = None;
        call!(self, 0, fn(&Guid, Out<Option<Reference>>) -> Status, id, Out::to(&mut found)).check()?;
        found.ok_or(Status::NO_INTERFACE)
    }

    /// Of an `IDxcBlob`.
    pub fn bytes(&self) -> &[u8] {
        let (data, size) = (call!(self, 3, fn() -> *const u8), call!(self, 4, fn() -> usize));
        // SAFETY: a blob's bytes live as long as it does.
        if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data, size) } }
    }

    /// Of an `IDxcBlob`; 0 if it is not known.
    pub fn code_page(&self) -> u32 {
        let (mut is_known, mut code_page) = (0, 0);
        if let Ok(blob) = self.query(&guid(crate::blob::WITH_ENCODING)) {
            call!(blob, 5, fn(Out<u32>, Out<u32>) -> Status, Out::to(&mut is_known), Out::to(&mut code_page));
        }
        if is_known != 0 { code_page } else { 0 }
    }

    /// Of an `IDxcIncludeHandler`.
    pub fn load_source(&self, path: &str) -> Option<Reference> {
        let (path, mut blob) = (to_wide(path), None);
        let status =
            call!(self, 3, fn(WideText, Out<Option<Reference>>) -> Status, WideText::of(&path), Out::to(&mut blob));
        // After a failure, the pointer means nothing.
        let blob = ManuallyDrop::new(blob);
        status.check().ok().and_then(|()| ManuallyDrop::into_inner(blob))
    }

    /// Of an `IMalloc`.
    pub fn free(&self, memory: In<u8>) {
        call!(self, 5, fn(In<u8>) -> (), memory);
    }
}

impl Clone for Reference {
    fn clone(&self) -> Reference {
        call!(self, 1, fn() -> u32);
        Reference(self.0)
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        call!(self, 2, fn() -> u32);
    }
}

/// An object that the caller lends for one call, or null.
#[repr(transparent)]
pub struct Lent(ManuallyDrop<Option<Reference>>);

impl Lent {
    pub fn get(&self) -> Outcome<&Reference> {
        self.0.as_ref().ok_or(Status::NULL_POINTER)
    }
}
