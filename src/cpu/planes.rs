//! Moves a block of one port's items between memory and planes.
//!
//! Dense items are transposed where they lie. Any others pass through a tight copy, in cache.

use fearless_simd::prelude::*;

use super::gather::{gather, scatter};
use crate::kernel::placement::Placement;
use crate::lanes::block::{BLOCK, Plane};
use crate::lanes::each;
use crate::lanes::transpose::{from_lanes, to_lanes};

/// Fewer items are quicker to move word by word than to transpose.
const FEWEST_TRANSPOSED: usize = 4;

pub(super) struct Mover {
    placement: Placement,
    /// The plane of each word of an item, as it is transposed.
    planes: Vec<usize>,
    /// Made when first needed.
    tight: Vec<u8>,
}

impl Mover {
    /// Movers for all inputs or all outputs, and their planes. The last plane takes the padding.
    pub fn for_ports(placements: &[Placement]) -> (Vec<Self>, Vec<Plane>) {
        let spare = placements.iter().map(|placement| placement.port.bytes() / 4).sum();
        let mut first = 0;
        let mover = |&placement: &Placement| {
            let (words, pitch) = (placement.port.bytes() / 4, placement.pitch());
            let kept_pitch = if placement.is_dense() { pitch } else { placement.line_bytes() };
            let mut planes = vec![spare; placement.lines() * kept_pitch / 4];
            for word in 0..words {
                let place = placement.place(4 * word);
                planes[(place / pitch * kept_pitch + place % pitch) / 4] = first + word;
            }
            first += words;
            Self { placement, planes, tight: Vec::new() }
        };
        (placements.iter().map(mover).collect(), vec![Plane::ZERO; spare + 1])
    }

    /// From the first `count` of `items`.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, count: usize, items: &[u8], planes: &mut [Plane]) {
        let (size, is_dense) = (4 * self.planes.len(), self.placement.is_dense());
        let padded = size * count.next_multiple_of(S::f32s::LEN);
        let bytes = if is_dense && count == BLOCK {
            &items[..padded]
        } else {
            self.tight.resize(padded, 0);
            match is_dense {
                true => self.tight[..size * count].copy_from_slice(&items[..size * count]),
                false => gather(&self.placement, count, items, &mut self.tight),
            }
            &self.tight
        };
        match (self.planes.len(), count) {
            (2, FEWEST_TRANSPOSED..) => transpose_in::<S, 2>(simd, bytes, &self.planes, planes),
            (3, FEWEST_TRANSPOSED..) => transpose_in::<S, 3>(simd, bytes, &self.planes, planes),
            (4, FEWEST_TRANSPOSED..) => transpose_in::<S, 4>(simd, bytes, &self.planes, planes),
            (9, FEWEST_TRANSPOSED..) => transpose_in::<S, 9>(simd, bytes, &self.planes, planes),
            (12, FEWEST_TRANSPOSED..) => transpose_in::<S, 12>(simd, bytes, &self.planes, planes),
            _ => words_in(&bytes[..size * count], &self.planes, planes),
        }
    }

    /// To the first `count` of `items`.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, count: usize, planes: &[Plane], items: &mut [u8]) {
        let (size, is_dense) = (4 * self.planes.len(), self.placement.is_dense());
        let (padded, is_direct) =
            (size * count.next_multiple_of(S::f32s::LEN), is_dense && count == BLOCK);
        let bytes = if is_direct {
            &mut items[..padded]
        } else {
            self.tight.resize(padded, 0);
            &mut self.tight
        };
        match (self.planes.len(), count) {
            (2, FEWEST_TRANSPOSED..) => transpose_out::<S, 2>(simd, planes, &self.planes, bytes),
            (3, FEWEST_TRANSPOSED..) => transpose_out::<S, 3>(simd, planes, &self.planes, bytes),
            (4, FEWEST_TRANSPOSED..) => transpose_out::<S, 4>(simd, planes, &self.planes, bytes),
            (9, FEWEST_TRANSPOSED..) => transpose_out::<S, 9>(simd, planes, &self.planes, bytes),
            (12, FEWEST_TRANSPOSED..) => transpose_out::<S, 12>(simd, planes, &self.planes, bytes),
            _ => words_out(planes, &self.planes, &mut bytes[..size * count]),
        }
        if !is_dense {
            scatter(&self.placement, count, &self.tight, items);
        } else if !is_direct {
            items[..size * count].copy_from_slice(&self.tight[..size * count]);
        }
    }
}

#[inline(always)]
fn transpose_in<S: Simd, const K: usize>(
    simd: S,
    bytes: &[u8],
    order: &[usize],
    planes: &mut [Plane],
) {
    // Clamping them here spares the loop its bounds checks.
    let Some(last) = planes.len().checked_sub(1) else { return };
    let (size, order) = (S::u8s::LEN, each!(i in K => order[i].min(last)));
    for (vector, bytes) in bytes.chunks_exact(K * size).enumerate() {
        let memory =
            each!(i in K => S::u8s::from_slice(simd, &bytes[i * size..][..size]).bitcast());
        let words = to_lanes::<S, K>(memory);
        for i in 0..K {
            planes[order[i]].store::<S>(vector, words[i]);
        }
    }
}

#[inline(always)]
fn transpose_out<S: Simd, const K: usize>(
    simd: S,
    planes: &[Plane],
    order: &[usize],
    bytes: &mut [u8],
) {
    let (size, planes) = (S::u8s::LEN, each!(i in K => &planes[order[i]]));
    for (vector, bytes) in bytes.chunks_exact_mut(K * size).enumerate() {
        let memory = from_lanes::<S, K>(each!(i in K => planes[i].load(simd, vector)));
        for i in 0..K {
            memory[i].to_bytes().store_slice(&mut bytes[i * size..][..size]);
        }
    }
}

fn words_in(bytes: &[u8], order: &[usize], planes: &mut [Plane]) {
    for (item, words) in bytes.as_chunks().0.chunks_exact(order.len()).enumerate() {
        for (word, &plane) in words.iter().zip(order) {
            planes[plane].0[item] = f32::from_ne_bytes(*word);
        }
    }
}

fn words_out(planes: &[Plane], order: &[usize], bytes: &mut [u8]) {
    for (item, words) in bytes.as_chunks_mut().0.chunks_exact_mut(order.len()).enumerate() {
        for (word, &plane) in words.iter_mut().zip(order) {
            *word = planes[plane].0[item].to_ne_bytes();
        }
    }
}
