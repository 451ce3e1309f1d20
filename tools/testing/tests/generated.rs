//! Generated programs give the same results before and after optimisation.

use hlslc_testing::{generator, interpreter};

#[test]
fn optimisation_keeps_results() {
    for seed in 0..200 {
        let program = generator::generate(seed);
        let [before, after] = interpreter::run_both(&program.source, &program.input)
            .unwrap_or_else(|error| panic!("seed {seed}: {error:#}"));
        assert_eq!(before, after, "seed {seed}");
    }
}
