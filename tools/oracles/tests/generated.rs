//! A seeded slice of generated programs gives the same results in the interpreter and on the device.

use hlslc_oracles::Oracles;
use hlslc_oracles::generated::{Checks, check_seed};

#[test]
fn all_four_ways_agree() -> anyhow::Result<()> {
    let oracles = Oracles::new()?;
    (0..100).try_for_each(|seed| check_seed(&oracles, seed, Checks { validate: true, with_dxc: false }))
}
