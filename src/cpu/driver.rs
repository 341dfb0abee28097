//! Feeds a twin from any views. Each block is read whole before any of it is written, which is
//! what lets an output replace an input.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::gather::{gather, scatter};
use super::part::{Bytes, Part};
use super::planes::Mover;
use crate::kernel::description::{ItemTwin, Twin};
use crate::lanes::block::{BLOCK, Block};
use crate::lanes::prefetch::Lookahead;

/// Most of a longer record is of no use to the kernel, and is not worth fetching ahead.
const LONGEST_FETCHED_STRIDE: usize = 256;

/// Packed items are small, so it takes this many to pay for a call.
const GATHERED_ITEMS: usize = 8 * BLOCK;

pub(super) fn run(level: Level, mut part: Part<'_>) {
    let description = part.kernel.description.clone();
    match description.twin(level).expect("only a GPU is given a kernel with no twin") {
        _ if part.count == 0 => {}
        Twin::Lanes(mut twin) => dispatch!(level, simd => in_lanes(simd, &mut part, &mut twin)),
        Twin::Items(twin) => {
            let in_order = part.homes.iter().copied().eq(0..part.homes.len());
            if in_order
                && part.count >= BLOCK
                && part.kernel.placements.iter().all(|p| p.is_packed())
            {
                where_they_lie(part.split_off_front(part.count - part.count % BLOCK), &twin);
            }
            gathered(&mut part, &twin);
        }
    };
}

#[inline(always)]
fn in_lanes<S: Simd>(simd: S, part: &mut Part<'_>, twin: &mut dyn FnMut(Block<'_>)) {
    let first_output = part.kernel.signature().inputs().len();
    let (mut loaders, mut inputs) = Mover::for_ports(&part.kernel.placements[..first_output]);
    let (mut storers, mut outputs) = Mover::for_ports(&part.kernel.placements[first_output..]);
    let fetched = part.regions.iter().filter(|region| region.stride <= LONGEST_FETCHED_STRIDE);
    let mut ahead =
        Lookahead::new(fetched.map(|region| (region.bytes.get(), BLOCK * region.stride)));
    for first in (0..part.count).step_by(BLOCK) {
        let count = BLOCK.min(part.count - first);
        for (port, loader) in loaders.iter_mut().enumerate() {
            loader.load(simd, count, part.items(port, first), &mut inputs);
        }
        twin(Block { inputs: &inputs, outputs: &mut outputs, count, ahead: &ahead });
        ahead.advance();
        for (port, storer) in (first_output..).zip(&mut storers) {
            storer.store(simd, count, &outputs, part.items_mut(port, first));
        }
    }
}

fn where_they_lie(part: Part<'_>, twin: &ItemTwin<'_>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for region in part.regions {
        match region.bytes {
            Bytes::Read(bytes) => inputs.push(bytes),
            Bytes::Written(bytes) => outputs.push(bytes),
        }
    }
    twin(&inputs, &mut outputs);
}

fn gathered(part: &mut Part<'_>, twin: &ItemTwin<'_>) {
    let (placements, first_output) =
        (part.kernel.placements.clone(), part.kernel.signature().inputs().len());
    let mut copies = vec![Vec::new(); placements.len()];
    for first in (0..part.count).step_by(GATHERED_ITEMS) {
        let count = GATHERED_ITEMS.min(part.count - first);
        for (copy, placement) in copies.iter_mut().zip(&placements) {
            copy.resize(placement.port.bytes() * count.next_multiple_of(BLOCK), 0);
        }
        let (inputs, outputs) = copies.split_at_mut(first_output);
        for (port, copy) in inputs.iter_mut().enumerate() {
            gather(&placements[port], count, part.items(port, first), copy);
        }
        twin(
            &inputs.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &mut outputs.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        );
        for (port, copy) in (first_output..).zip(outputs) {
            scatter(&placements[port], count, copy, part.items_mut(port, first));
        }
    }
}
