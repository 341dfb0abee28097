//! Moves a block of items between their views and planes.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::part::{Column, Part};
use crate::kernel::placement::Placement;
use crate::lanes::block::{BLOCK, Plane};
use crate::lanes::quads::{load_quads, narrowed, store_quads};
use crate::lanes::transpose::{from_lanes, to_lanes};
use crate::lanes::{Native, each};

/// The numbers in a `Mat3`, and in a `Mat3A`, which is the longest [`Run`].
const PACKED: usize = 9;
const PADDED: usize = 12;

/// For all of a kernel's inputs, or all of its outputs. A number has the index that it would have
/// if those were packed one after another, and the index after the last stands for padding.
pub(super) struct Mover {
    pub planes: Vec<Plane>,
    /// Between them they cover every number that belongs to a port.
    runs: Vec<Run>,
    /// Whether each is a plane already.
    is_planar: bool,
    /// Numbers that lie where another does: that one, and then this.
    twins: Vec<[usize; 2]>,
}

/// Adjacent numbers of an item: up to 16 bytes of them at any stride, or all of an `f32` matrix.
struct Run {
    start: Column,
    length: usize,
    numbers: [usize; PADDED],
}

impl Mover {
    pub fn new<T: Native>(part: &Part<'_>, ports: Range<usize>) -> Self {
        let (placements, size) = (&part.kernel.placements[ports.clone()], 4 * T::PRECISION.words());
        let count = |placement: &Placement| placement.port.bytes() / size;
        let spare = placements.iter().map(count).sum();
        let (mut indices, mut places) = (0.., Vec::with_capacity(16));
        let (mut runs, mut twins) = (Vec::with_capacity(8), Vec::new());
        for (port, placement) in ports.zip(placements) {
            let padding = placement.padding().flat_map(|run| run.step_by(size));
            places.clear();
            places.extend(placement.numbers().zip(&mut indices));
            places.extend(padding.map(|at| ((0, at), spare)));
            places.sort_unstable();
            places.dedup_by(|later, earlier| {
                twins.extend((later.0 == earlier.0).then_some([earlier.1, later.1]));
                later.0 == earlier.0
            });
            let stride = placement.stride;
            for all in places.chunk_by(|&((strip, at), _), &(next, _)| next == (strip, at + size)) {
                let is_matrix = all.len() == PACKED || (all.len() == PADDED && is_wide::<T>());
                let is_whole = is_matrix && size == 4 && stride == 4 * all.len();
                let length = if is_whole { all.len() } else { all.len().min(16 / size) };
                // The last run steps back, to be as long as the others.
                for at in (0..all.len()).step_by(length).map(|at| at.min(all.len() - length)) {
                    let numbers = each!(i in PADDED => all[at + i.min(length - 1)].1);
                    runs.push(Run { start: part.column(port, all[at].0), length, numbers });
                }
            }
        }
        let is_planar = runs.iter().all(|run| run.start.stride == size) && twins.is_empty();
        Self { planes: bytemuck::zeroed_vec((spare + 1) * size / 4), runs, is_planar, twins }
    }

    /// From `count` items, starting with number `first`.
    #[inline(always)]
    pub fn load<T: Native>(&mut self, simd: T::Simd, part: &Part<'_>, first: usize, count: usize) {
        let (planes, words) = (&mut self.planes[..], T::PRECISION.words());
        if self.is_planar && count == BLOCK {
            for run in &self.runs {
                let own = &mut planes[words * run.numbers[0]..][..words];
                copy::<T>(
                    simd,
                    &part.at(run.start, first)[..size_of_val(own)],
                    bytemuck::cast_slice_mut(own),
                );
            }
            return;
        }
        for run in &self.runs {
            let items = part.at(run.start, first);
            match run.length {
                PADDED if const { is_wide::<T>() } => {
                    run.load::<T, PADDED>(simd, count, items, planes)
                }
                PACKED if words == 1 => run.load::<T, PACKED>(simd, count, items, planes),
                4 if words == 1 => run.load::<T, 4>(simd, count, items, planes),
                3 if words == 1 => run.load::<T, 3>(simd, count, items, planes),
                2 => run.load::<T, 2>(simd, count, items, planes),
                _ => run.load::<T, 1>(simd, count, items, planes),
            }
        }
        for &[from, to] in &self.twins {
            planes.copy_within(from * words..(from + 1) * words, to * words);
        }
    }

    /// To the same.
    #[inline(always)]
    pub fn store<T: Native>(&self, simd: T::Simd, part: &mut Part<'_>, first: usize, count: usize) {
        let (planes, words) = (&self.planes[..], T::PRECISION.words());
        if self.is_planar && count == BLOCK {
            for run in &self.runs {
                let own = &planes[words * run.numbers[0]..][..words];
                copy::<T>(
                    simd,
                    bytemuck::cast_slice(own),
                    &mut part.at_mut(run.start, first)[..size_of_val(own)],
                );
            }
            return;
        }
        for run in &self.runs {
            let items = part.at_mut(run.start, first);
            match run.length {
                PADDED if const { is_wide::<T>() } => {
                    run.store::<T, PADDED>(simd, count, planes, items)
                }
                PACKED if words == 1 => run.store::<T, PACKED>(simd, count, planes, items),
                4 if words == 1 => run.store::<T, 4>(simd, count, planes, items),
                3 if words == 1 => run.store::<T, 3>(simd, count, planes, items),
                2 => run.store::<T, 2>(simd, count, planes, items),
                _ => run.store::<T, 1>(simd, count, planes, items),
            }
        }
    }
}

impl Run {
    #[inline(always)]
    fn load<T: Native, const K: usize>(
        &self,
        simd: T::Simd,
        count: usize,
        items: &[u8],
        planes: &mut [Plane],
    ) {
        let (numbers, width) = (self.checked::<T, K>(planes), <T::Simd as Simd>::u8s::LEN);
        let stride = narrowed(self.start.stride);
        if self.is_gapless::<T, K>() {
            for (vector, bytes) in items.chunks_exact(K * width).take(count / T::COUNT).enumerate()
            {
                let memory = each!(i in K => {
                    <T::Simd as Simd>::u8s::from_slice(simd, &bytes[i * width..][..width]).bitcast()
                });
                let lanes = to_lanes::<T::Simd, K>(memory);
                for i in 0..K {
                    T::from_words(lanes[i]).store(planes, numbers[i], vector);
                }
            }
        } else if const { K < PACKED } {
            for vector in 0..count / T::COUNT {
                let lanes = load_quads::<T, K>(simd, &items[vector * T::COUNT * stride..], stride);
                for i in 0..K {
                    lanes[i].store(planes, numbers[i], vector);
                }
            }
        }
        let (words, planes) = (T::PRECISION.words(), bytemuck::cast_slice_mut::<_, u8>(planes));
        for item in count - count % T::COUNT..count {
            for (i, number) in numbers.into_iter().enumerate() {
                planes[words * (size_of::<Plane>() * number + 4 * item)..][..4 * words]
                    .copy_from_slice(&items[item * stride + 4 * words * i..][..4 * words]);
            }
        }
    }

    #[inline(always)]
    fn store<T: Native, const K: usize>(
        &self,
        simd: T::Simd,
        count: usize,
        planes: &[Plane],
        items: &mut [u8],
    ) {
        let (numbers, width) = (self.checked::<T, K>(planes), <T::Simd as Simd>::u8s::LEN);
        let stride = narrowed(self.start.stride);
        if self.is_gapless::<T, K>() {
            for (vector, bytes) in
                items.chunks_exact_mut(K * width).take(count / T::COUNT).enumerate()
            {
                let lanes = each!(i in K => T::load(simd, planes, numbers[i], vector).words());
                let memory = from_lanes::<T::Simd, K>(lanes);
                for i in 0..K {
                    memory[i].to_bytes().store_slice(&mut bytes[i * width..][..width]);
                }
            }
        } else if const { K < PACKED } {
            for vector in 0..count / T::COUNT {
                let lanes = each!(i in K => T::load(simd, planes, numbers[i], vector));
                store_quads(lanes, &mut items[vector * T::COUNT * stride..], stride);
            }
        }
        let (words, planes) = (T::PRECISION.words(), bytemuck::cast_slice::<_, u8>(planes));
        for item in count - count % T::COUNT..count {
            for (i, number) in numbers.into_iter().enumerate() {
                items[item * stride + 4 * words * i..][..4 * words].copy_from_slice(
                    &planes[words * (size_of::<Plane>() * number + 4 * item)..][..4 * words],
                );
            }
        }
    }

    /// Whether whole vectors of memory are transposed.
    #[inline(always)]
    fn is_gapless<T: Native, const K: usize>(&self) -> bool {
        T::PRECISION.words() == 1
            && K != 1
            && (K != 4 || is_wide::<T>())
            && self.start.stride == 4 * K
    }

    /// Checking the numbers here spares a loop its own checks.
    #[inline(always)]
    fn checked<T: Native, const K: usize>(&self, planes: &[Plane]) -> [usize; K] {
        each!(i in K => {
            assert!(self.numbers[i] < planes.len() / T::PRECISION.words());
            self.numbers[i]
        })
    }
}

/// Items made of quads are quickest to move a quad at a time, unless a vector holds four of them.
#[inline(always)]
const fn is_wide<T: Native>() -> bool {
    T::COUNT == 16
}

/// A vector at a time, where `copy_from_slice` would be a call.
#[inline(always)]
fn copy<T: Native>(simd: T::Simd, from: &[u8], to: &mut [u8]) {
    let width = <T::Simd as Simd>::u8s::LEN;
    for (from, to) in from.chunks_exact(width).zip(to.chunks_exact_mut(width)) {
        <T::Simd as Simd>::u8s::from_slice(simd, from).store_slice(to);
    }
}
