//! A quick, seeded round of mutants of the file tests.

use std::path::Path;

use hlslc_testing::mutation::{Mutant, Outcome, read_originals};

#[test]
fn mutants_give_an_error_or_an_object() -> anyhow::Result<()> {
    let originals = read_originals(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests"))?;
    let mut objects = 0;
    for seed in 0..1000 {
        let mutant = Mutant::new(&originals, seed)?;
        match mutant.compile() {
            Outcome::Refused => {}
            Outcome::Object(_) => objects += 1,
            Outcome::Fault => panic!("the compiler fails on this shader:\n{}", mutant.to_file()),
        }
    }
    assert!(objects > 50, "only {objects} mutants reach a back end");
    Ok(())
}
