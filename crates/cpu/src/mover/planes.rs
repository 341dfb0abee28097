//! Between any views of floats and planes.

use std::ops::Range;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use sigmapack_gpu::kernel::placement::Placement;

use super::quads::{load_quads, store_quads};
use super::transpose::{load_items, store_items};
use crate::generated::{Entry, Plane};
use crate::part::{Column, Part};
use crate::unrolled::each;

/// Compiles `work` apart for the strides of `Mat2`, `Mat3A` and `Mat4`, whose addresses are then constants.
macro_rules! by_stride {
    ($stride:ident, $numbers:ident => $work:expr) => {
        match $stride {
            16 if const { $numbers == 4 } => {
                let $stride = 16;
                $work
            }
            48 if const { $numbers == 4 } => {
                let $stride = 48;
                $work
            }
            64 if const { $numbers == 4 } => {
                let $stride = 64;
                $work
            }
            _ => $work,
        }
    };
}

/// The numbers of the longest [`Run`], which is a `Mat3A`.
const LONGEST: usize = 12;

/// It knows each number by its plane in a [`Frame`](crate::generated::Frame).
pub(crate) struct PlaneMover {
    pub number_bytes: usize,
    level: Level,
    /// The most items in a block.
    pub capacity: usize,
    /// Between them they cover every number that belongs to a port.
    loads: Vec<Run>,
    stores: Vec<Run>,
    /// Inputs that lie where another does, as in a packed tensor: that one, and then this.
    repeats: Vec<[usize; 2]>,
}

/// Adjacent numbers of an item: up to 16 bytes of them at any stride, or all of an item with no gaps.
struct Run {
    start: Column,
    length: usize,
    numbers: [usize; LONGEST],
    /// Whether it lies in memory as it does in its plane.
    is_a_plane: bool,
    moves: Moves,
}

/// The two ways for one length of run and one size of number, each for so many items.
type Moves =
    (fn(&Run, Level, usize, &[u8], &mut [Plane]), fn(&Run, Level, usize, &[Plane], &mut [u8]));

impl PlaneMover {
    pub fn new(level: Level, part: &Part<'_>, entry: Entry) -> Self {
        let (placements, first_output) =
            (&part.kernel.placements, part.kernel.signature().inputs().len());
        let (size, mut repeats) = (placements[0].port.scalar().bytes(), Vec::new());
        let mut input_repeats = 0;
        let mut side = |ports: Range<usize>, first: usize, spare: usize| {
            let (mut runs, mut indices) = (Vec::with_capacity(8), first..);
            for port in ports {
                let places = places(&placements[port], &mut indices, spare, &mut repeats);
                if port < first_output {
                    input_repeats = repeats.len();
                }
                add_runs(level, part, port, &places, &mut runs);
            }
            runs
        };
        let loads = side(0..first_output, 0, entry.planes);
        let stores = side(first_output..placements.len(), entry.inputs, entry.planes + 1);
        repeats.truncate(input_repeats);
        Self {
            number_bytes: size,
            level,
            capacity: size_of::<Plane>() / size,
            loads,
            stores,
            repeats,
        }
    }
}

/// A strip and a byte of an item, and the plane of the number there.
type Place = ((usize, usize), usize);

/// In the order of memory.
fn places(
    placement: &Placement,
    indices: &mut impl Iterator<Item = usize>,
    spare: usize,
    repeats: &mut Vec<[usize; 2]>,
) -> Vec<Place> {
    let padding = placement.padding().flat_map(|run| run.step_by(placement.port.scalar().bytes()));
    let mut places = Vec::with_capacity(16);
    places.extend(placement.numbers().zip(indices).chain(padding.map(|at| ((0, at), spare))));
    places.sort_unstable();
    places.dedup_by(|later, earlier| {
        repeats.extend((later.0 == earlier.0).then_some([earlier.1, later.1]));
        later.0 == earlier.0
    });
    places
}

fn add_runs(level: Level, part: &Part<'_>, port: usize, places: &[Place], runs: &mut Vec<Run>) {
    let Placement { stride, port: about, .. } = part.kernel.placements[port];
    let size = about.scalar().bytes();
    for all in places.chunk_by(|&((strip, at), _), &(next, _)| next == (strip, at + size)) {
        let is_whole = stride == size * all.len()
            && by_vectors!(level, simd => is_transposed_whole(simd, all.len(), size));
        let length = if is_whole { all.len() } else { all.len().min(16 / size) };
        // The last run steps back, to be as long as the others.
        for at in (0..all.len()).step_by(length).map(|at| at.min(all.len() - length)) {
            let numbers = std::array::from_fn(|i| all[at + i.min(length - 1)].1);
            runs.push(Run {
                start: part.column(port, all[at].0),
                length,
                numbers,
                is_a_plane: stride == size,
                moves: moves(length, size),
            });
        }
    }
}

/// Whether gapless items of so many `numbers` go in whole vectors. Those made of quads are quicker to
/// move a quad at a time, unless a vector holds four of them.
const fn is_whole<S: Simd>(numbers: usize, size: usize) -> bool {
    matches!(numbers, 1 | 3 | 9)
        || (size == 4 && (numbers == 2 || (matches!(numbers, 4 | LONGEST) && S::f32s::LEN == 16)))
}

fn is_transposed_whole<S: Simd>(_: S, numbers: usize, size: usize) -> bool {
    is_whole::<S>(numbers, size)
}

fn moves(length: usize, size: usize) -> Moves {
    fn of<const K: usize, const SIZE: usize>() -> Moves {
        (Run::load::<K, SIZE>, Run::store::<K, SIZE>)
    }
    match (length, size) {
        (LONGEST, _) => of::<LONGEST, 4>(),
        (9, 4) => of::<9, 4>(),
        (4, _) => of::<4, 4>(),
        (3, 4) => of::<3, 4>(),
        (2, 4) => of::<2, 4>(),
        (_, 4) => of::<1, 4>(),
        (9, _) => of::<9, 8>(),
        (3, _) => of::<3, 8>(),
        (2, _) => of::<2, 8>(),
        _ => of::<1, 8>(),
    }
}

impl PlaneMover {
    pub fn load(&self, part: &Part<'_>, first: usize, count: usize, planes: &mut [Plane]) {
        let (level, is_full) = (self.level, count == self.capacity);
        let loads = &self.loads[..];
        by_vectors!(level, simd => {
            let planes = &mut *planes;
            simd.vectorize(#[inline(always)] move || for run in loads {
                match (part.at(run.start, first), run.is_a_plane && is_full) {
                    (items, true) => planes[run.numbers[0]].0.copy_from_slice(&items[..size_of::<Plane>()]),
                    (items, false) => run.moves.0(run, level, count, items, planes),
                }
            })
        });
        for &[from, to] in &self.repeats {
            planes[to] = planes[from];
        }
    }

    pub fn store(&self, outputs: &[Plane], part: &mut Part<'_>, first: usize, count: usize) {
        let (level, stores, is_full) = (self.level, &self.stores[..], count == self.capacity);
        by_vectors!(level, simd => simd.vectorize(#[inline(always)] move || for run in stores {
            match (part.at_mut(run.start, first), run.is_a_plane && is_full) {
                (items, true) => items[..size_of::<Plane>()].copy_from_slice(&outputs[run.numbers[0]].0),
                (items, false) => run.moves.1(run, level, count, outputs, items),
            }
        }));
    }
}

/// Each takes `K` numbers of `SIZE` bytes from `count` items.
impl Run {
    fn load<const K: usize, const SIZE: usize>(
        &self,
        level: Level,
        count: usize,
        items: &[u8],
        planes: &mut [Plane],
    ) {
        let done = by_vectors!(level, simd => {
            let planes = &mut *planes;
            simd.vectorize(#[inline(always)] move || self.load_vectors::<_, K, SIZE>(simd, count, items, planes))
        });
        if done < count {
            self.load_each::<SIZE>(done..count, items, planes);
        }
    }

    fn store<const K: usize, const SIZE: usize>(
        &self,
        level: Level,
        count: usize,
        planes: &[Plane],
        items: &mut [u8],
    ) {
        let done = by_vectors!(level, simd => {
            let items = &mut *items;
            simd.vectorize(#[inline(always)] move || self.store_vectors::<_, K, SIZE>(simd, count, planes, items))
        });
        if done < count {
            self.store_each::<SIZE>(done..count, planes, items);
        }
    }

    /// Gives the number of items that filled whole vectors.
    #[inline(always)]
    fn load_vectors<S: Simd, const K: usize, const SIZE: usize>(
        &self,
        simd: S,
        count: usize,
        items: &[u8],
        planes: &mut [Plane],
    ) -> usize {
        let (width, stride, lanes) = (S::u8s::LEN, self.start.stride, S::u8s::LEN / SIZE);
        let (numbers, vectors) =
            (self.checked::<K>(planes), (count / lanes).min(size_of::<Plane>() / width));
        if const { is_whole::<S>(K, SIZE) } && stride == SIZE * K {
            for (vector, bytes) in (0..vectors).zip(items.chunks_exact(K * width)) {
                let words = load_items::<S, K, SIZE>(simd, bytes);
                for i in 0..K {
                    planes[numbers[i]].store::<S>(vector, words[i]);
                }
            }
        } else if const { K * SIZE <= 16 } {
            by_stride!(stride, K => for vector in 0..vectors {
                let words = load_quads::<S, K, SIZE>(simd, &items[vector * lanes * stride..], stride);
                for i in 0..K {
                    planes[numbers[i]].store::<S>(vector, words[i]);
                }
            });
        }
        vectors * lanes
    }

    #[inline(always)]
    fn store_vectors<S: Simd, const K: usize, const SIZE: usize>(
        &self,
        simd: S,
        count: usize,
        planes: &[Plane],
        items: &mut [u8],
    ) -> usize {
        let (width, stride, lanes) = (S::u8s::LEN, self.start.stride, S::u8s::LEN / SIZE);
        let (own, vectors) = (
            each!(i in K => &planes[self.numbers[i]]),
            (count / lanes).min(size_of::<Plane>() / width),
        );
        if const { is_whole::<S>(K, SIZE) } && stride == SIZE * K {
            for (vector, bytes) in (0..vectors).zip(items.chunks_exact_mut(K * width)) {
                store_items::<S, K, SIZE>(each!(i in K => own[i].load(simd, vector)), bytes);
            }
        } else if const { K * SIZE <= 16 } {
            by_stride!(stride, K => for vector in 0..vectors {
                store_quads::<S, K, SIZE>(each!(i in K => own[i].load(simd, vector)), &mut items[vector * lanes * stride..], stride);
            });
        }
        vectors * lanes
    }

    /// The items that fill no vector.
    #[inline(never)]
    fn load_each<const SIZE: usize>(
        &self,
        lanes: Range<usize>,
        items: &[u8],
        planes: &mut [Plane],
    ) {
        for lane in lanes {
            let item = items[lane * self.start.stride..].as_chunks::<SIZE>().0;
            for (&number, bytes) in self.numbers[..self.length].iter().zip(item) {
                planes[number].0.as_chunks_mut().0[lane] = *bytes;
            }
        }
    }

    #[inline(never)]
    fn store_each<const SIZE: usize>(
        &self,
        lanes: Range<usize>,
        planes: &[Plane],
        items: &mut [u8],
    ) {
        for lane in lanes {
            let item = items[lane * self.start.stride..].as_chunks_mut::<SIZE>().0;
            for (&number, bytes) in self.numbers[..self.length].iter().zip(item) {
                *bytes = planes[number].0.as_chunks().0[lane];
            }
        }
    }

    /// Checking the numbers here spares a loop its own checks.
    #[inline(always)]
    fn checked<const K: usize>(&self, planes: &[Plane]) -> [usize; K] {
        each!(i in K => {
            assert!(self.numbers[i] < planes.len());
            self.numbers[i]
        })
    }
}

impl Plane {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize) -> S::f32s {
        S::u8s::from_slice(simd, &self.0[vector * S::u8s::LEN..][..S::u8s::LEN]).bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: usize, words: S::f32s) {
        words.to_bytes().store_slice(&mut self.0[vector * S::u8s::LEN..][..S::u8s::LEN]);
    }
}
