//! Feeds a twin from any views. Each block is read whole before any of it is written, which is
//! what lets an output replace an input.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::gather::{gather, scatter};
use super::part::{Bytes, Part, Region};
use super::planes::Mover;
use crate::kernel::description::{Gapless, ItemTwin, LaneTwin, Twin};
use crate::kernel::placement::Placement;
use crate::kernel::signature::Scalar;
use crate::lanes::block::{BLOCK, Block};
use crate::lanes::prefetch::Lookahead;
use crate::lanes::{Doubles, Native, Singles, for_blocks};

/// Most of a longer record is of no use to the kernel, and is not worth fetching ahead.
const LONGEST_FETCHED_STRIDE: usize = 256;

/// Packed items are small, so it takes this many to pay for a call.
const GATHERED_ITEMS: usize = 8 * BLOCK;

pub(super) fn run(level: Level, mut part: Part<'_>) {
    let description = part.kernel.description.clone();
    let form = gapless(&part).filter(|_| part.count > 0);
    if let Some(twin) = form.and_then(|form| description.gapless_twin(level, form)) {
        return as_they_lie(part, &twin);
    }
    let twin = description.twin(level).expect("only a GPU is given a kernel with no twin");
    match twin {
        _ if part.count == 0 => {}
        Twin::Lanes(mut twin) if part.kernel.placements[0].port.scalar == Scalar::F64 => {
            for_blocks!(level, simd => through_planes::<Doubles<_>>(simd, &mut part, &mut twin));
        }
        Twin::Lanes(mut twin) => {
            for_blocks!(level, simd => through_planes::<Singles<_>>(simd, &mut part, &mut twin));
        }
        Twin::Items(twin) => {
            if form.is_some_and(|form| !form.is_planar) {
                as_they_lie(part.split_off_front(part.count - part.count % BLOCK), &twin);
            }
            gathered(&mut part, &twin);
        }
    }
}

fn gapless(part: &Part<'_>) -> Option<Gapless> {
    let placements = &part.kernel.placements;
    let (is_row_major, is_planar) =
        (placements[0].is_row_major(), placements[0].plane_pitch.is_some());
    let is_alike = |placement: &Placement| {
        placement.stride * placement.strips() == placement.port.bytes()
            && placement.order().is_none()
            && placement.is_row_major() == (is_row_major && placement.port.is_matrix())
            && placement.plane_pitch.is_some() == is_planar
    };
    (part.regions.len() == placements.len() && placements.iter().all(is_alike))
        .then_some(Gapless { is_row_major, is_planar })
}

fn as_they_lie(mut part: Part<'_>, twin: &ItemTwin<'_>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for strip in part.homes.iter().flat_map(|&home| std::mem::take(&mut part.regions[home].strips))
    {
        match strip {
            Bytes::Read(bytes) => inputs.push(bytes),
            Bytes::Written(bytes) => outputs.push(bytes),
        }
    }
    twin(&inputs, &mut outputs);
}

fn lookahead(part: &Part<'_>) -> Lookahead {
    let is_worth_it =
        |region: &&Region<'_>| part.count > BLOCK && region.stride <= LONGEST_FETCHED_STRIDE;
    let regions = part.regions.iter().filter(is_worth_it);
    Lookahead::new(
        regions.flat_map(|region| {
            region.strips.iter().map(|strip| (strip.get(), BLOCK * region.stride))
        }),
    )
}

fn through_planes<T: Native>(simd: T::Simd, part: &mut Part<'_>, twin: &mut LaneTwin<'_>) {
    let (first_output, ports) = (part.kernel.signature().inputs().len(), part.homes.len());
    let [mut inputs, mut outputs] =
        [0..first_output, first_output..ports].map(|ports| Mover::new::<T>(part, ports));
    let mut ahead = lookahead(part);
    simd.vectorize(
        #[inline(always)]
        || {
            for first in (0..part.count).step_by(BLOCK) {
                let count = BLOCK.min(part.count - first);
                inputs.load::<T>(simd, part, first, count);
                twin(Block {
                    inputs: &inputs.planes,
                    outputs: &mut outputs.planes,
                    count,
                    ahead: &ahead,
                });
                ahead.advance();
                outputs.store::<T>(simd, part, first, count);
            }
        },
    );
}

fn gathered(part: &mut Part<'_>, twin: &ItemTwin<'_>) {
    let first_output = part.kernel.signature().inputs().len();
    let mut copies = vec![Vec::new(); part.homes.len()];
    for first in (0..part.count).step_by(GATHERED_ITEMS) {
        let count = GATHERED_ITEMS.min(part.count - first);
        for (copy, port) in copies.iter_mut().zip(&part.kernel.signature().ports) {
            copy.resize(port.bytes() * count.next_multiple_of(BLOCK), 0);
        }
        let (inputs, outputs) = copies.split_at_mut(first_output);
        for (port, copy) in inputs.iter_mut().enumerate() {
            gather(part, port, first, count, copy);
        }
        twin(
            &inputs.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &mut outputs.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        );
        for (port, copy) in (first_output..).zip(outputs) {
            scatter(part, port, first, count, copy);
        }
    }
}
