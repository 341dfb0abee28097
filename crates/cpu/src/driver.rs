//! The one loop: load a block, run the twin on it, store the block. A block is read whole before any
//! of it is written, which is what lets an output replace an input.

use fearless_simd::Level;

use crate::BLOCK;
use crate::mover::{PackedMover, PlaneMover};
use crate::part::{Part, Region};
use crate::prefetch::Lookahead;
use crate::twin::Twin;

/// Most of a longer record is of no use to the kernel, and is not worth fetching ahead.
const LONGEST_FETCHED_STRIDE: usize = 256;

pub(crate) fn run(level: Level, mut part: Part<'_>, twin: &mut Twin<'_>) {
    match twin {
        _ if part.count == 0 => {}
        Twin::Planes(frame) => {
            let mover = PlaneMover::new(level, &part, frame.entry);
            let mut ahead = lookahead(&part, mover.capacity);
            each_block(&mut part, mover.capacity, |part, first, count| {
                mover.load(part, first, count, &mut frame.planes);
                frame.run(count * mover.number_bytes, &mut ahead);
                mover.store(&frame.planes, part, first, count);
                ahead.advance();
            });
        }
        Twin::Points(fitter) => fitter.run(&mut part),
        Twin::Packed(twin) => {
            // Whole blocks that are packed already need no moving.
            if part.is_packed() {
                let first = part.first;
                let (inputs, mut outputs) =
                    part.split_off_front(part.count - part.count % BLOCK).into_arrays();
                twin(&inputs, &mut outputs, first);
            }
            let mut mover = PackedMover::new(&part);
            each_block(&mut part, PackedMover::CAPACITY, |part, first, count| {
                let (inputs, mut outputs) = mover.load(part, first, count);
                twin(&inputs, &mut outputs, part.first + first);
                mover.store(part, first, count);
            });
        }
    }
}

fn each_block(
    part: &mut Part<'_>,
    capacity: usize,
    mut step: impl FnMut(&mut Part<'_>, usize, usize),
) {
    for first in (0..part.count).step_by(capacity) {
        step(part, first, capacity.min(part.count - first));
    }
}

fn lookahead(part: &Part<'_>, block: usize) -> Lookahead {
    let is_worth_it =
        |region: &&Region<'_>| part.count > block && region.stride <= LONGEST_FETCHED_STRIDE;
    let regions = part.regions.iter().filter(is_worth_it);
    Lookahead::new(
        regions.flat_map(|region| {
            region.strips.iter().map(|strip| (strip.get(), block * region.stride))
        }),
    )
}
