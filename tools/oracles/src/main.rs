//! `cargo xtask generate`: compares many generated programs.

use anyhow::{Result, bail, ensure};
use hlslc_oracles::Oracles;
use hlslc_oracles::generated::{Checks, check_seed};

const USAGE: &str = "usage: cargo xtask generate FIRST_SEED COUNT [--validate] [--with-dxc]
       cargo xtask generate SEED   (prints the program)";

fn main() -> Result<()> {
    let (flags, numbers): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let mut checks = Checks::default();
    for flag in &flags {
        match flag.as_str() {
            "--validate" => checks.validate = true,
            "--with-dxc" => checks.with_dxc = true,
            _ => bail!(USAGE),
        }
    }
    let (first, count): (u64, u64) = match &numbers[..] {
        [seed] => {
            print!("{}", hlslc_testing::generator::generate(seed.parse()?).source);
            return Ok(());
        }
        [first, count] => (first.parse()?, count.parse()?),
        _ => bail!(USAGE),
    };
    let oracles = Oracles::new()?;
    let faults = (first..first + count).filter_map(|seed| check_seed(&oracles, seed, checks).err());
    let failed = faults.inspect(|fault| println!("{fault}\n")).count() as u64;
    println!("{} passed, {failed} failed", count - failed);
    ensure!(failed == 0, "some programs disagree");
    Ok(())
}
