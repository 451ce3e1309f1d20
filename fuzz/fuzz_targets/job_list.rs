//! Any text as a job list.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = hlslc::read_jobs("jobs", text);
});
