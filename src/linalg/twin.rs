//! Runs the operations over slices, a block at a time.
//!
//! A block is transposed into a tile with one row for each word of an item, computed in lanes,
//! and transposed back. Layouts then differ only in which row holds which entry.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::algebra::{Square, Vector, each};
use super::direct::{Direct, Work};
use super::jacobi::Method;
use super::kernel::{MatrixKernel, Operation};
use super::operations::Results;
use super::{Fma, Layout};
use crate::kernel::BLOCK;
use crate::lanes::transpose::{from_lanes, to_lanes};
use crate::lanes::{Real, Wide};

/// The vectors in a block, at the narrowest SIMD.
pub(super) const MOST_VECTORS: usize = BLOCK / 4;

/// Rows that no operation writes stay zero, and become the padding of a padded layout.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[f32; BLOCK]; 12]);

pub(super) fn run(level: Level, kernel: &MatrixKernel, input: &[u8], outputs: &mut [&mut [u8]]) {
    let stream = &mut Stream { level, kernel: *kernel, input, outputs };
    match (kernel.operation, kernel.layout.size()) {
        (Operation::Jacobi { sweeps, fma: Fma::Fused, .. }, _) => {
            dispatch!(level, simd => stream.run(simd, Jacobi::<true>(sweeps)));
        }
        (Operation::Jacobi { sweeps, .. }, _) => {
            dispatch!(level, simd => stream.run(simd, Jacobi::<false>(sweeps)));
        }
        (operation, 2) => dispatch!(level, simd => stream.run::<_, 2>(simd, operation)),
        (operation, _) => dispatch!(level, simd => stream.run::<_, 3>(simd, operation)),
    }
}

/// A method, which lets each instance of the loop be compiled with only its own operations.
trait Decompose<T: Real, const N: usize>: Copy {
    fn operation(self, kernel: &MatrixKernel) -> Operation;
    fn decompose(self, batch: &mut [Work<T, N>]);
}

impl<T: Real, const N: usize> Decompose<T, N> for Operation
where
    Work<T, N>: Direct,
{
    #[inline(always)]
    fn operation(self, _: &MatrixKernel) -> Operation {
        self
    }

    #[inline(always)]
    fn decompose(self, batch: &mut [Work<T, N>]) {
        Operation::decompose(self, batch);
    }
}

#[derive(Clone, Copy)]
struct Jacobi<const FUSED: bool>(u32);

impl<T: Real, const FUSED: bool> Decompose<T, 3> for Jacobi<FUSED> {
    #[inline(always)]
    fn operation(self, kernel: &MatrixKernel) -> Operation {
        Operation::Svd(kernel.operation.signs())
    }

    #[inline(always)]
    fn decompose(self, batch: &mut [Work<T, 3>]) {
        Method::<FUSED>::factorize(batch, self.0);
    }
}

struct Stream<'a, 'b> {
    level: Level,
    kernel: MatrixKernel,
    input: &'a [u8],
    outputs: &'a mut [&'b mut [u8]],
}

impl Stream<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(&mut self, simd: S, method: impl Decompose<Wide<S>, N>) {
        let (layout, operation) = (self.kernel.layout, method.operation(&self.kernel));
        let blocks = self.input.chunks_exact(4 * layout.words() * BLOCK);
        let count = blocks.len();
        let mut a = Tile([[0.0; BLOCK]; 12]);
        let mut results = Tiles { tiles: [a; 3], layout };
        let zero = Wide(S::f32s::splat(simd, 0.0));
        let mut batch = vec![Work::new(Square([Vector([zero; N]); N])); BLOCK / S::f32s::LEN];
        for (index, block) in blocks.enumerate() {
            load(self.level, block, &mut a);
            for (item, work) in batch.iter_mut().enumerate() {
                let matrix = Square(each!(column in N => Vector(each!(row in N => {
                    Wide(S::f32s::from_slice(simd, &a.0[layout.word_of(column, row)][lanes::<S>(item)]))
                }))));
                operation.prepare(matrix, work);
            }
            method.decompose(&mut batch);
            for (item, work) in batch.iter().enumerate() {
                operation.finish(work, item, &mut results);
            }
            for (tile, output) in results.tiles.iter().zip(self.outputs.iter_mut()) {
                let bytes = output.len() / count;
                store(self.level, tile, &mut output[index * bytes..][..bytes]);
            }
        }
    }
}

/// The columns of a tile that vector number `item` holds.
#[inline(always)]
fn lanes<S: Simd>(item: usize) -> Range<usize> {
    item * S::f32s::LEN..(item + 1) * S::f32s::LEN
}

/// A tile for each output.
struct Tiles {
    tiles: [Tile; 3],
    layout: Layout,
}

impl<S: Simd> Results<Wide<S>> for Tiles {
    #[inline(always)]
    fn vector<const N: usize>(&mut self, item: usize, output: usize, vector: Vector<Wide<S>, N>) {
        for i in 0..N {
            vector[i].0.store_slice(&mut self.tiles[output].0[i][lanes::<S>(item)]);
        }
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, item: usize, output: usize, matrix: Square<Wide<S>, N>) {
        for column in 0..N {
            for row in 0..N {
                let word = self.layout.word_of(column, row);
                matrix[column][row]
                    .0
                    .store_slice(&mut self.tiles[output].0[word][lanes::<S>(item)]);
            }
        }
    }
}

fn load(level: Level, block: &[u8], tile: &mut Tile) {
    match block.len() / (4 * BLOCK) {
        4 => dispatch!(level, simd => load_words::<_, 4>(simd, block, tile)),
        9 => dispatch!(level, simd => load_words::<_, 9>(simd, block, tile)),
        _ => dispatch!(level, simd => load_words::<_, 12>(simd, block, tile)),
    }
}

fn store(level: Level, tile: &Tile, block: &mut [u8]) {
    match block.len() / (4 * BLOCK) {
        2 => dispatch!(level, simd => store_words::<_, 2>(simd, tile, block)),
        3 => dispatch!(level, simd => store_words::<_, 3>(simd, tile, block)),
        4 => dispatch!(level, simd => store_words::<_, 4>(simd, tile, block)),
        9 => dispatch!(level, simd => store_words::<_, 9>(simd, tile, block)),
        _ => dispatch!(level, simd => store_words::<_, 12>(simd, tile, block)),
    }
}

#[inline(always)]
fn load_words<S: Simd, const K: usize>(simd: S, block: &[u8], tile: &mut Tile) {
    let (lanes, bytes) = (S::f32s::LEN, S::u8s::LEN);
    for (group, items) in block[..4 * K * BLOCK].chunks_exact(K * bytes).enumerate() {
        let memory =
            each!(i in K => S::u8s::from_slice(simd, &items[i * bytes..][..bytes]).bitcast());
        let words = to_lanes::<S, K>(memory);
        for i in 0..K {
            words[i].store_slice(&mut tile.0[i][group * lanes..][..lanes]);
        }
    }
}

#[inline(always)]
fn store_words<S: Simd, const K: usize>(simd: S, tile: &Tile, block: &mut [u8]) {
    let (lanes, bytes) = (S::f32s::LEN, S::u8s::LEN);
    for (group, items) in block[..4 * K * BLOCK].chunks_exact_mut(K * bytes).enumerate() {
        let words =
            each!(i in K => S::f32s::from_slice(simd, &tile.0[i][group * lanes..][..lanes]));
        let memory = from_lanes::<S, K>(words);
        for i in 0..K {
            memory[i].to_bytes().store_slice(&mut items[i * bytes..][..bytes]);
        }
    }
}
