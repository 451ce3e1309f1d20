//! Compiles many mutants of a folder's shaders, and saves those that make the compiler fail or take too long.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use hlslc_testing::mutation::{Mutant, Outcome, read_originals};

const USAGE: &str = "usage: mutate SHADERS OUTPUT FIRST_SEED COUNT [--keep]";
const PATIENCE: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [shaders, output, first, count, rest @ ..] = &arguments[..] else { bail!(USAGE) };
    let (first, count, output): (u64, u64, _) = (first.parse()?, count.parse()?, PathBuf::from(output));
    let originals = &*read_originals(Path::new(shaders))?.leak();
    std::fs::create_dir_all(&output)?;
    let (mut faults, mut objects) = (0, 0);
    for seed in first..first + count {
        let mutant = Mutant::new(originals, seed)?;
        let (text, (sender, receiver)) = (mutant.to_file(), mpsc::channel());
        // If the process dies, this file tells why.
        std::fs::write(output.join("latest.hlsl"), &text)?;
        std::thread::Builder::new().name(format!("seed {seed}")).spawn(move || sender.send(mutant.compile()).ok())?;
        let keep = |extension, bytes: &[u8]| match rest {
            [] => Ok(()),
            _ => std::fs::write(output.join(format!("{seed}.{extension}")), bytes),
        };
        keep("hlsl", text.as_bytes())?;
        match receiver.recv_timeout(PATIENCE) {
            Ok(Outcome::Refused) => {}
            Ok(Outcome::Object(object)) => {
                objects += 1;
                keep("object", &object)?;
            }
            outcome => {
                faults += 1;
                std::fs::write(output.join(format!("fault-{seed}.hlsl")), text)?;
                ensure!(outcome.is_ok(), "seed {seed} takes more than {PATIENCE:?}");
            }
        }
    }
    println!("{count} mutants, {objects} objects, {faults} faults");
    ensure!(faults == 0, "the faults are in {}", output.display());
    Ok(())
}
