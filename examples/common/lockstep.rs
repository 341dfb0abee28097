//! Shows that a simulation ends alike on every device.

use sigmapack::batch::{Adapter, Device};

use super::Result;

/// FNV-1a.
pub fn hash(state: &[u8]) -> u64 {
    state.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// `simulate` gives the hash of its last state, which was `expected` on the CPU.
pub fn compare_adapters(expected: u64, simulate: impl Fn(&Device) -> Result<u64>) -> Result {
    println!("{expected:016x} on the CPU");
    for adapter in Adapter::find("gpu")? {
        let hash = simulate(&adapter.open()?)?;
        println!("{hash:016x} on {}", adapter.info());
        assert_eq!(hash, expected);
    }
    Ok(())
}
