//! The process's entry point on Linux with glibc, where starting is a good part of a small compile.
//!
//! Rust's own entry point reads `/proc/self/maps` and maps a signal stack, to report overflows of a stack that the
//! compiler does not run on.
#![allow(unsafe_code)]

use std::ffi::c_int;

/// Memory that one stage frees stays mapped for the next, and the heap grows in few steps.
const HEAP_SETTINGS: [(c_int, c_int); 3] =
    [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, c_int::MAX), (libc::M_TOP_PAD, 16 << 20)];

const HUGE_PAGE: usize = 2 << 20;
/// A small shader needs less heap than this, and clearing a huge page would cost it more than it saves.
const SMALL_HEAP: usize = 384 << 10;

/// Has the heap go on in huge pages after its first [`SMALL_HEAP`] bytes, which saves a fault for each 4 KiB.
///
/// # Safety
/// No other thread may run.
unsafe fn plan_heap() {
    // SAFETY: `malloc` allows others to move the break, and advice changes no contents. Failures only lose the gain.
    unsafe {
        HEAP_SETTINGS.iter().for_each(|&(setting, value)| _ = libc::mallopt(setting, value));
        let end = libc::sbrk(0) as usize;
        let boundary = end.wrapping_add(SMALL_HEAP + HUGE_PAGE) & !(HUGE_PAGE - 1);
        libc::sbrk((boundary.wrapping_sub(end) - SMALL_HEAP) as isize);
        // Too large for what `malloc` has, so it grows from the new break.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(SMALL_HEAP / 2)));
        libc::madvise(boundary as _, (libc::sbrk(0) as usize).saturating_sub(boundary), libc::MADV_HUGEPAGE);
    }
}

// SAFETY: with `no_main`, nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: no other thread runs yet.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        plan_heap();
    }
    std::process::exit(std::panic::catch_unwind(super::run_command).unwrap_or(super::Status::Bug) as i32)
}
