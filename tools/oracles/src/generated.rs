//! Compares what a generated program gives in the interpreter, before and after optimisation, and on the device.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hlslc::MemoryFiles;
use hlslc_testing::file_test::{Oracle, options_for};
use hlslc_testing::generator::{self, FLAGS, OUTPUT_WORDS};
use hlslc_testing::interpreter::{self, Refused};
use hlslc_testing::shrink::shrink;

use crate::Oracles;

#[derive(Clone, Copy, Default)]
pub struct Checks {
    /// Also runs the validators.
    pub validate: bool,
    /// Also runs DXC's object, as a check on the front end.
    pub with_dxc: bool,
}

/// On a failure, the error holds the program, shrunk.
pub fn check_seed(oracles: &Oracles, seed: u64, checks: Checks) -> Result<()> {
    let program = generator::generate(seed);
    let check = |source: &str| {
        let outcome = catch_unwind(AssertUnwindSafe(|| compare(oracles, source, &program.input, checks)));
        outcome.unwrap_or_else(|_| Err(anyhow!("the compiler panics")))
    };
    let Err(fault) = check(&program.source) else { return Ok(()) };
    eprintln!("seed {seed}: {fault}; shrinking");
    let is_same = |other: anyhow::Error| other.to_string() == fault.to_string();
    let smaller = shrink(&program.source, |source| check(source).is_err_and(is_same));
    bail!("seed {seed}: {:#}\n{smaller}", check(&smaller).err().unwrap_or(fault))
}

fn compare(oracles: &Oracles, source: &str, input: &[u32], checks: Checks) -> Result<()> {
    let [wanted, optimized] = interpreter::run_both(source, input)?;
    let agrees = |found: Vec<u32>| {
        ensure!(found[..OUTPUT_WORDS] == wanted, "expected {wanted:?}, found {:?}", &found[..OUTPUT_WORDS]);
        Ok(())
    };
    agrees(optimized).context("optimisation changes the result")?;
    for target in ["dxil", "spirv"] {
        let options = options_for(target, FLAGS)?;
        let output = hlslc::compile("generated.hlsl", source.into(), &options, &MemoryFiles::default());
        let error = output.diagnostics.iter().find(|each| each.severity == hlslc::Severity::Error);
        let object =
            output.object.with_context(|| Refused(error.map(|error| error.message.clone()).unwrap_or_default()))?;
        if checks.validate {
            oracles.validate(&object, &options).with_context(|| format!("the {target} object is invalid"))?;
        }
        oracles
            .run(&object, &options, input)
            .and_then(agrees)
            .with_context(|| format!("{target} gives another result"))?;
    }
    // DXC refuses or crashes on some programs; those tell nothing.
    if let Some(Ok(object)) = checks.with_dxc.then(|| oracles.dxc.compile(source, "cs_6_6", &[FLAGS])) {
        oracles
            .run(&object, &options_for("dxil", FLAGS)?, input)
            .and_then(agrees)
            .context("DXC gives another result")?;
    }
    Ok(())
}
