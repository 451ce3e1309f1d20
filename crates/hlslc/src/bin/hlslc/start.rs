//! The process's entry point on Linux with glibc, where starting is a good part of a small compile.
//!
//! Rust's own entry point reads `/proc/self/maps` and maps a signal stack, to report overflows of a stack that the
//! compiler does not run on.
#![allow(unsafe_code)]

use std::ffi::c_int;

/// Memory that one stage frees stays mapped for the next, and the heap grows in few steps.
const HEAP_SETTINGS: [(c_int, c_int); 3] =
    [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, c_int::MAX), (libc::M_TOP_PAD, 8 << 20)];

// SAFETY: with `no_main`, nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: these take only numbers, and no other thread runs yet.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        HEAP_SETTINGS.iter().for_each(|&(setting, value)| _ = libc::mallopt(setting, value));
    }
    std::process::exit(std::panic::catch_unwind(super::run_command).unwrap_or(super::Status::Bug) as i32)
}
