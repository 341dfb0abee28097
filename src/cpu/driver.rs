//! Feeds a twin from any views. Each block is read whole before any of it is written, which is
//! what lets an output replace an input.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::gather::{gather, scatter};
use super::part::{Bytes, Part, Region};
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
    let whole_blocks = part.count - part.count % BLOCK;
    match (twin, tight_order(&part)) {
        _ if part.count == 0 => {}
        (Twin::Lanes(mut twin), Some(is_row_major)) => {
            transposed_on_the_way(part, is_row_major, &mut twin);
        }
        (Twin::Lanes(mut twin), None) => {
            dispatch!(level, simd => through_planes(simd, &mut part, &mut twin));
        }
        (Twin::Items(twin), order) => {
            if order.is_some() && whole_blocks > 0 {
                let (inputs, mut outputs) = arrays(part.split_off_front(whole_blocks));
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
    for strip in part.regions.into_iter().flat_map(|region| region.strips) {
        match strip {
            Bytes::Read(bytes) => inputs.push(bytes),
            Bytes::Written(bytes) => outputs.push(bytes),
        }
    }
    (inputs, outputs)
}

fn lookahead(part: &Part<'_>) -> Lookahead {
    let is_worth_it = |region: &&Region<'_>| part.count > BLOCK && region.stride <= LONGEST_FETCHED_STRIDE;
    let regions = part.regions.iter().filter(is_worth_it);
    Lookahead::new(regions.flat_map(|region| {
        region.strips.iter().map(|strip| (strip.get(), BLOCK * region.stride))
    }))
}

fn transposed_on_the_way(part: Part<'_>, is_row_major: bool, twin: &mut dyn FnMut(Block<'_, '_>)) {
    let (count, mut ahead) = (part.count, lookahead(&part));
    let (inputs, mut outputs) = arrays(part);
    for first in (0..count).step_by(BLOCK) {
        let tight = Tight { input: inputs[0], outputs: &mut outputs, first, is_row_major };
        twin(Block { memory: Memory::Tight(tight), count: BLOCK.min(count - first), ahead: &ahead });
        ahead.advance();
    }
}

#[inline(always)]
fn through_planes<S: Simd>(simd: S, part: &mut Part<'_>, twin: &mut dyn FnMut(Block<'_, '_>)) {
    let (first_output, ports) = (part.kernel.signature().inputs().len(), part.homes.len());
    let [mut inputs, mut outputs] = [0..first_output, first_output..ports].map(|ports| Mover::new(part, ports));
    let mut ahead = lookahead(part);
    for first in (0..part.count).step_by(BLOCK) {
        let count = BLOCK.min(part.count - first);
        inputs.load(simd, part, first, count);
        let planes = Planes { inputs: &inputs.planes, outputs: &mut outputs.planes };
        twin(Block { memory: Memory::Planes(planes), count, ahead: &ahead });
        ahead.advance();
        outputs.store(simd, part, first, count);
    }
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
