//! Feeds a twin from any views. Each block is read whole before any of it is written, which is
//! what lets an output replace an input.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::gather::{gather, scatter};
use super::part::{Bytes, Part};
use super::planes::Mover;
use crate::kernel::description::{ItemTwin, Twin};
use crate::kernel::placement::Placement;
use crate::lanes::block::{BLOCK, Block, Memory, Planes, Tight};
use crate::lanes::prefetch::Lookahead;

/// Most of a longer record is of no use to the kernel, and is not worth fetching ahead.
const LONGEST_FETCHED_STRIDE: usize = 256;

/// Packed items are small, so it takes this many to pay for a call.
const GATHERED_ITEMS: usize = 8 * BLOCK;

pub(super) fn run(level: Level, mut part: Part<'_>) {
    let description = part.kernel.description.clone();
    let twin = description.twin(level).expect("only a GPU is given a kernel with no twin");
    let (order, whole_blocks) = (tight_order(&part), part.count - part.count % BLOCK);
    let tight =
        order.filter(|_| whole_blocks > 0).map(|order| (order, part.split_off_front(whole_blocks)));
    match twin {
        Twin::Lanes(mut twin) => {
            if let Some((is_row_major, tight)) = tight {
                transposed_on_the_way(tight, is_row_major, &mut twin);
            }
            if part.count > 0 {
                dispatch!(level, simd => through_planes(simd, &mut part, &mut twin));
            }
        }
        Twin::Items(twin) => {
            if let Some((inputs, mut outputs)) = tight.map(|(_, tight)| arrays(tight)) {
                twin(&inputs, &mut outputs);
            }
            gathered(&mut part, &twin);
        }
    }
}

/// If each port fills a region with no gaps, and all matrices are in one order: whether it is by rows.
fn tight_order(part: &Part<'_>) -> Option<bool> {
    let placements = &part.kernel.placements;
    let is_row_major = placements[0].is_row_major();
    let is_tight = |placement: &Placement| {
        placement.stride == placement.port.bytes()
            && (!placement.port.is_matrix() || placement.is_row_major() == is_row_major)
    };
    (part.homes.iter().copied().eq(0..placements.len()) && placements.iter().all(is_tight))
        .then_some(is_row_major)
}

/// The inputs and the outputs of a tight part.
fn arrays(part: Part<'_>) -> (Vec<&[u8]>, Vec<&mut [u8]>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for region in part.regions {
        match region.bytes {
            Bytes::Read(bytes) => inputs.push(bytes),
            Bytes::Written(bytes) => outputs.push(bytes),
        }
    }
    (inputs, outputs)
}

fn lookahead(part: &Part<'_>) -> Lookahead {
    let fetched = part.regions.iter().filter(|region| region.stride <= LONGEST_FETCHED_STRIDE);
    Lookahead::new(fetched.map(|region| (region.bytes.get(), BLOCK * region.stride)))
}

fn transposed_on_the_way(part: Part<'_>, is_row_major: bool, twin: &mut dyn FnMut(Block<'_, '_>)) {
    let (count, mut ahead) = (part.count, lookahead(&part));
    let (inputs, mut outputs) = arrays(part);
    for first in (0..count).step_by(BLOCK) {
        let memory =
            Memory::Tight(Tight { input: inputs[0], outputs: &mut outputs, first, is_row_major });
        twin(Block { memory, count: BLOCK, ahead: &ahead });
        ahead.advance();
    }
}

#[inline(always)]
fn through_planes<S: Simd>(simd: S, part: &mut Part<'_>, twin: &mut dyn FnMut(Block<'_, '_>)) {
    let first_output = part.kernel.signature().inputs().len();
    let (loaders, mut inputs) = Mover::for_ports(&part.kernel.placements[..first_output]);
    let (storers, mut outputs) = Mover::for_ports(&part.kernel.placements[first_output..]);
    let mut ahead = lookahead(part);
    for first in (0..part.count).step_by(BLOCK) {
        let count = BLOCK.min(part.count - first);
        for (port, loader) in loaders.iter().enumerate() {
            loader.load(simd, count, part.items(port, first), &mut inputs);
        }
        let memory = Memory::Planes(Planes { inputs: &inputs, outputs: &mut outputs });
        twin(Block { memory, count, ahead: &ahead });
        ahead.advance();
        for (port, storer) in (first_output..).zip(&storers) {
            storer.store(simd, count, &outputs, part.items_mut(port, first));
        }
    }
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
