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
const SMALL_HEAP: usize = 192 << 10;
/// The C library's start leaves a heap of this size, which nearly every compile fills.
const FIRST_HEAP: usize = 128 << 10;

/// Maps the first heap in one call, and has it go on in huge pages after [`SMALL_HEAP`] more bytes. Either saves a
/// fault for each 4 KiB.
///
/// # Safety
/// No other thread may run.
unsafe fn plan_heap() {
    // SAFETY: `malloc` allows others to move the break, and advice changes no contents. Failures only lose the gain.
    unsafe {
        HEAP_SETTINGS.iter().for_each(|&(setting, value)| _ = libc::mallopt(setting, value));
        let end = libc::sbrk(0) as usize;
        libc::madvise(end.wrapping_sub(FIRST_HEAP) as _, FIRST_HEAP, libc::MADV_POPULATE_WRITE);
        let boundary = end.wrapping_add(SMALL_HEAP + HUGE_PAGE) & !(HUGE_PAGE - 1);
        libc::sbrk((boundary.wrapping_sub(end) - SMALL_HEAP) as isize);
        // Too large for what `malloc` has, so it grows from the new break.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP + (8 << 10))));
        libc::madvise(boundary as _, (libc::sbrk(0) as usize).saturating_sub(boundary), libc::MADV_HUGEPAGE);
    }
}

/// One process in so many calls [`gather_hot_code`]: the call takes time even when there is nothing left to do.
const GATHERING_PERIOD: u32 = 31;

/// Asks the kernel to hold the program's first 2 MiB, where `build.rs` puts the hot code, in one huge page. While the
/// file stays in memory, later processes then map it with one fault, not thirty. Kernels that cannot do so refuse.
fn gather_hot_code() {
    unsafe extern "C" {
        static __executable_start: u8;
    }
    // SAFETY: the linker defines the symbol, and advice changes no contents.
    unsafe { libc::madvise(&raw const __executable_start as _, HUGE_PAGE, libc::MADV_COLLAPSE) };
}

// SAFETY: with `no_main`, nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: no other thread runs yet.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        plan_heap();
    }
    if std::process::id().is_multiple_of(GATHERING_PERIOD) {
        gather_hot_code();
    }
    std::process::exit(std::panic::catch_unwind(super::run_command).unwrap_or(super::Status::Bug) as i32)
}
