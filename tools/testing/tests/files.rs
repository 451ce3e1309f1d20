//! Compiles the file tests, and checks their diagnostics and listings.

fn main() -> anyhow::Result<std::process::ExitCode> {
    hlslc_testing::file_test::run_all(None)
}
