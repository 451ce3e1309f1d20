//! `cargo xtask`: runs Cargo with the test oracles at hand.

mod oracles;

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask test [FILTER]     all tests, with validators and a software device
       cargo xtask generate ARGUMENTS  compare generated programs four ways
       cargo xtask cargo ARGUMENTS     any Cargo command, with the oracles";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((task, rest)) = arguments.split_first() else { bail!(USAGE) };
    let leading: &[&str] = match task.as_str() {
        "test" => &["test", "--workspace", "--"],
        "generate" => &["run", "--profile", "checked", "--package", "hlslc-oracles", "--"],
        "cargo" => &[],
        _ => bail!(USAGE),
    };
    let cargo = std::env::var_os("CARGO").context("run this as `cargo xtask`")?;
    run(Command::new(cargo).args(leading).args(rest).envs(oracles::install()?))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}
