//! Programs as users of release 18c86a9 wrote them. These files are never edited: a change that
//! fails one breaks a user. Exact kernels are pinned to the bit, and matrix results to their bounds.

mod command;
mod engine;
mod exact;
mod matrices;
mod tools;

/// The same words on every run.
fn words(count: usize) -> Vec<u32> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), step).skip(1).map(|s| (s >> 32) as u32).take(count).collect()
}

/// Floats from -1 to 1.
fn floats(count: usize) -> Vec<f32> {
    words(count).into_iter().map(|word| word as i32 as f32 / i32::MAX as f32).collect()
}

fn fnv(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

fn devices() -> [sigmapack::batch::Device; 2] {
    use sigmapack::batch::Device;
    [Device::cpu(), Device::select("gpu").unwrap()]
}
