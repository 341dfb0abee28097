//! The library on the CPU, through its public surface. These need no feature and no driver.

mod codec;
mod fixed;
mod job;
mod linalg;
mod misfits;
mod points;
#[path = "../support/promises.rs"]
mod promises;
mod stochastic;
#[path = "../support/transforms.rs"]
mod transforms;
#[path = "../support/views.rs"]
mod views;

use proptest::test_runner::{Config, RngSeed};

/// The same inputs on every run.
fn seeded() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn load<T: npyz::Deserialize>(path: &str) -> Vec<T> {
    let file = std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    npyz::NpyFile::new(&file[..]).unwrap().into_vec().unwrap()
}
