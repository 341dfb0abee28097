//! Between any views of floats and planes.

use std::ops::Range;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use sigmapack_gpu::kernel::placement::Placement;

use super::Mover;
use super::quads::{load_quads, store_quads};
use super::transpose::{from_lanes, to_lanes};
use crate::lanes::{Plane, each};
use crate::part::{Column, Part};

/// As `dispatch!`, but with no copy for SSE4.2, which would gain little, and with no change of target.
macro_rules! by_vectors {
    ($level:expr, $simd:ident => $work:expr) => {{
        let level: Level = $level;
        #[cfg(target_arch = "x86_64")]
        let done = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            #[cfg(not(disable_dispatch_avx512))]
            (Some($simd), ..) => $work,
            (_, Some($simd), _) => $work,
            (.., sse2) => {
                let $simd = sse2.expect("every x86-64 has it");
                $work
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = fearless_simd::dispatch!(level, $simd => $work);
        done
    }};
}

/// The numbers of the longest [`Run`], which is a `Mat3A`.
const LONGEST: usize = 12;

/// A number has the index that it would have if all inputs, or all outputs, were packed one after
/// another. The plane after the last stands for padding.
pub(crate) struct PlaneMover {
    pub inputs: Vec<Plane>,
    pub outputs: Vec<Plane>,
    level: Level,
    /// The bytes of a number.
    size: usize,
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
}

impl PlaneMover {
    pub fn new(level: Level, part: &Part<'_>) -> Self {
        let (placements, first_output) =
            (&part.kernel.placements, part.kernel.signature().inputs().len());
        let (size, mut repeats) = (placements[0].port.scalar().bytes(), Vec::new());
        let mut side = |ports: Range<usize>| {
            let spare = placements[ports.clone()]
                .iter()
                .map(|placement| placement.port.bytes() / size)
                .sum();
            let (mut runs, mut indices) = (Vec::with_capacity(8), 0..);
            for port in ports {
                let places = places(&placements[port], &mut indices, spare, &mut repeats);
                add_runs(level, part, port, &places, &mut runs);
            }
            (bytemuck::zeroed_vec(spare + 1), runs)
        };
        let ((inputs, loads), (outputs, stores)) =
            (side(0..first_output), side(first_output..placements.len()));
        Self { inputs, outputs, level, size, loads, stores, repeats }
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
            runs.push(Run { start: part.column(port, all[at].0), length, numbers });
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

/// Calls a method of a run, with its length and the size of its numbers as constants.
macro_rules! by_shape {
    ($mover:ident, $run:ident.$method:ident($($argument:expr),*)) => {
        by_vectors!($mover.level, simd => match ($run.length, $mover.size) {
            (LONGEST, _) => $run.$method::<_, LONGEST, 4>(simd, $($argument),*),
            (9, 4) => $run.$method::<_, 9, 4>(simd, $($argument),*),
            (4, _) => $run.$method::<_, 4, 4>(simd, $($argument),*),
            (3, 4) => $run.$method::<_, 3, 4>(simd, $($argument),*),
            (2, 4) => $run.$method::<_, 2, 4>(simd, $($argument),*),
            (_, 4) => $run.$method::<_, 1, 4>(simd, $($argument),*),
            (9, _) => $run.$method::<_, 9, 8>(simd, $($argument),*),
            (3, _) => $run.$method::<_, 3, 8>(simd, $($argument),*),
            (2, _) => $run.$method::<_, 2, 8>(simd, $($argument),*),
            _ => $run.$method::<_, 1, 8>(simd, $($argument),*),
        })
    };
}

impl Mover for PlaneMover {
    fn capacity(&self) -> usize {
        size_of::<Plane>() / self.size
    }

    fn load(&mut self, part: &Part<'_>, first: usize, count: usize) {
        for run in &self.loads {
            by_shape!(self, run.load(count, part.at(run.start, first), &mut self.inputs));
        }
        for &[from, to] in &self.repeats {
            self.inputs[to] = self.inputs[from];
        }
    }

    fn store(&self, part: &mut Part<'_>, first: usize, count: usize) {
        for run in &self.stores {
            by_shape!(self, run.store(count, &self.outputs, part.at_mut(run.start, first)));
        }
    }
}

/// Each takes `K` numbers of `SIZE` bytes from `count` items.
impl Run {
    #[inline(always)]
    fn load<S: Simd, const K: usize, const SIZE: usize>(
        &self,
        simd: S,
        count: usize,
        items: &[u8],
        planes: &mut [Plane],
    ) {
        let (width, stride, lanes) = (S::u8s::LEN, self.start.stride, S::u8s::LEN / SIZE);
        simd.vectorize(
            #[inline(always)]
            || {
                let numbers = self.checked::<K>(planes);
                if const { is_whole::<S>(K, SIZE) } && stride == SIZE * K {
                    for (vector, bytes) in items.chunks_exact(K * width).take(count / lanes).enumerate() {
                        let memory = each!(i in K => S::u8s::from_slice(simd, &bytes[i * width..][..width]).bitcast());
                        let vectors = to_lanes::<S, K, SIZE>(memory);
                        for i in 0..K {
                            planes[numbers[i]].store::<S>(vector, vectors[i]);
                        }
                    }
                } else if const { K * SIZE <= 16 } {
                    for vector in 0..count / lanes {
                        let vectors = load_quads::<S, K, SIZE>(simd, &items[vector * lanes * stride..], stride);
                        for i in 0..K {
                            planes[numbers[i]].store::<S>(vector, vectors[i]);
                        }
                    }
                }
            },
        );
        self.load_each::<SIZE>(count - count % lanes..count, items, planes);
    }

    #[inline(always)]
    fn store<S: Simd, const K: usize, const SIZE: usize>(
        &self,
        simd: S,
        count: usize,
        planes: &[Plane],
        items: &mut [u8],
    ) {
        let (width, stride, lanes) = (S::u8s::LEN, self.start.stride, S::u8s::LEN / SIZE);
        simd.vectorize(
            #[inline(always)]
            || {
                let numbers = self.checked::<K>(planes);
                if const { is_whole::<S>(K, SIZE) } && stride == SIZE * K {
                    for (vector, bytes) in
                        items.chunks_exact_mut(K * width).take(count / lanes).enumerate()
                    {
                        let memory = from_lanes::<S, K, SIZE>(
                            each!(i in K => planes[numbers[i]].load(simd, vector)),
                        );
                        for i in 0..K {
                            memory[i].to_bytes().store_slice(&mut bytes[i * width..][..width]);
                        }
                    }
                } else if const { K * SIZE <= 16 } {
                    for vector in 0..count / lanes {
                        let vectors = each!(i in K => planes[numbers[i]].load(simd, vector));
                        store_quads::<S, K, SIZE>(
                            vectors,
                            &mut items[vector * lanes * stride..],
                            stride,
                        );
                    }
                }
            },
        );
        self.store_each::<SIZE>(count - count % lanes..count, planes, items);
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
        S::u8s::from_slice(simd, &self.0[vector * S::u8s::LEN % size_of::<Self>()..][..S::u8s::LEN])
            .bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: usize, words: S::f32s) {
        words
            .to_bytes()
            .store_slice(&mut self.0[vector * S::u8s::LEN % size_of::<Self>()..][..S::u8s::LEN]);
    }
}
