//! Validates and runs the objects of the file tests.

fn main() -> anyhow::Result<std::process::ExitCode> {
    hlslc_testing::file_test::run_all(Some(Box::leak(Box::new(hlslc_oracles::Oracles::new()?))))
}
