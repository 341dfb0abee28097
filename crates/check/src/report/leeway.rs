//! How far a right result may lie from the CPU's, for a replay that has no reference.
//!
//! A kernel that keeps its bounds solves a problem near the given one. So the CPU solves some of those
//! too, and a result may move a few times as far as theirs do. That leaves the factors at a tie free.

use bytemuck::pod_read_unaligned as read;
use sigmapack_gpu::kernel::placement::Placement;
use sigmapack_gpu::{Result, Scalar};

use crate::case::Case;
use crate::random::Random;
use crate::trial::Trial;

/// Each is tried both ways, so that it crosses any threshold that is near.
const DIRECTIONS: u64 = 4;

/// Of the largest number in a port's item.
const NUDGE: f32 = 64.0 * f32::EPSILON;
const MARGIN: f32 = 8.0;

/// A number for each word of each of the `expected` arrays, where zero asks for the same bits. None if all must have those.
pub(super) fn leeway(case: &Case, expected: &Trial) -> Result<Option<Vec<Vec<f32>>>> {
    let (inputs, signature) = (case.inputs(0), case.kernel.signature());
    let first = Vec::from_iter(
        inputs
            .iter()
            .zip(signature.inputs())
            .map(|(all, port)| &all[..port.bytes().min(all.len())]),
    );
    if case.judge.expected(&first).is_some() {
        return Ok(None);
    }
    let count = inputs[0].len() / signature.ports[0].bytes();
    let mut all =
        Vec::from_iter(expected.arrays.iter().map(|array| vec![0f32; array.len().div_ceil(4)]));
    for (seed, side) in (0..DIRECTIONS).flat_map(|seed| [(seed, 1.0), (seed, -1.0)]) {
        let mut near =
            Trial::of(&case.on(nudged(case, inputs.clone(), Random::new(seed), side)), 0);
        near.job().run()?;
        for (port, placement) in case.kernel.placements.iter().enumerate().skip(inputs.len()) {
            let array = if case.is_shared { 0 } else { port };
            let [right, moved] = [expected, &near]
                .map(|trial| |at: usize| read::<f32>(&trial.arrays[array][at..][..4]));
            // A decoder's error is a share of its whole range.
            let decoded = (0..count).filter(|_| signature.ports[0].scalar() == Scalar::U8);
            let floor = largest(decoded.flat_map(|item| numbers(placement, item)).map(right));
            for item in 0..count {
                let gap = |at| match (right(at), moved(at)) {
                    (a, b) if a == b || (a.is_nan() && b.is_nan()) => 0.0,
                    (a, b) if (a - b).is_nan() => f32::INFINITY,
                    (a, b) => (a - b).abs(),
                };
                let size = largest(numbers(placement, item).map(right)).max(floor);
                let spread = numbers(placement, item).map(gap).fold(0.0, f32::max);
                for at in numbers(placement, item) {
                    let own = &mut all[array][at / 4];
                    *own = own.max(MARGIN * (spread + NUDGE * size + f32::MIN_POSITIVE));
                }
            }
        }
    }
    Ok(Some(all))
}

fn nudged(case: &Case, mut inputs: Vec<Vec<u8>>, mut random: Random, side: f32) -> Vec<Vec<u8>> {
    let ports = inputs.iter_mut().zip(case.kernel.signature().inputs());
    for (all, port) in ports.filter(|(_, port)| port.scalar() == Scalar::F32) {
        for item in all.chunks_mut(port.bytes()) {
            let step = side * NUDGE * largest(item.chunks(4).map(read));
            for number in item.chunks_mut(4) {
                let moved = read::<f32>(number) + step * random.uniform(-1.0, 1.0) as f32;
                number.copy_from_slice(&moved.to_ne_bytes());
            }
        }
    }
    inputs
}

/// The bytes at which an item's numbers start.
fn numbers(placement: &Placement, item: usize) -> impl Iterator<Item = usize> {
    (0..placement.port.bytes())
        .step_by(4)
        .map(move |at| placement.offset + item * placement.stride + placement.place(at))
}

/// Of those that are finite, in size.
fn largest(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.filter(|number| number.is_finite()).fold(0.0, |most, number| most.max(number.abs()))
}
