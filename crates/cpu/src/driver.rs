//! The one loop: load a block, run the twin on it, store the block. A block is read whole before any
//! of it is written, which is what lets an output replace an input.

use fearless_simd::Level;

use crate::BLOCK;
use crate::mover::{Mover, PackedMover, PlaneMover};
use crate::part::{Part, Region};
use crate::prefetch::Lookahead;
use crate::twin::{Block, Twin};

/// Most of a longer record is of no use to the kernel, and is not worth fetching ahead.
const LONGEST_FETCHED_STRIDE: usize = 256;

pub(crate) fn run(level: Level, mut part: Part<'_>, twin: &mut Twin<'_>) {
    match twin {
        _ if part.count == 0 => {}
        Twin::Planes(twin) => {
            let mover = PlaneMover::new(level, &part);
            let mut ahead = lookahead(&part, mover.capacity());
            each_block(&mut part, mover, |PlaneMover { inputs, outputs, .. }, _, count| {
                twin(Block { inputs, outputs, count, ahead: &ahead });
                ahead.advance();
            });
        }
        Twin::Packed(twin) => {
            // Whole blocks that are packed already need no moving.
            if part.is_packed() {
                let (inputs, mut outputs) =
                    part.split_off_front(part.count - part.count % BLOCK).into_arrays();
                twin(&inputs, &mut outputs);
            }
            let mover = PackedMover::new(&part);
            each_block(&mut part, mover, |mover, part, _| {
                let (inputs, mut outputs) = mover.arrays(part);
                twin(&inputs, &mut outputs);
            });
        }
    }
}

fn each_block<M: Mover>(
    part: &mut Part<'_>,
    mut mover: M,
    mut compute: impl FnMut(&mut M, &Part<'_>, usize),
) {
    for first in (0..part.count).step_by(mover.capacity()) {
        let count = mover.capacity().min(part.count - first);
        mover.load(part, first, count);
        compute(&mut mover, part, count);
        mover.store(part, first, count);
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
