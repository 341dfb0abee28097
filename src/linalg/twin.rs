//! Runs the operations over slices, a block at a time.
//!
//! A block is transposed into a tile with one row for each word of an item, computed in lanes,
//! and transposed back. Layouts then differ only in which row holds which entry.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::algebra::{Square, Vector, each};
use super::direct::Direct;
use super::jacobi::Method;
use super::kernel::{MatrixKernel, Operation};
use super::steps::Factors;
use super::{Fma, Layout, Signs};
use crate::kernel::BLOCK;
use crate::lanes::transpose::{from_lanes, to_lanes};
use crate::lanes::{Real, Wide};

/// Rows that no operation writes stay zero, and become the padding of a padded layout.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[f32; BLOCK]; 12]);

/// One operation, from a matrix to its results.
pub(super) trait Compute<const N: usize>: Copy {
    fn compute<T: Real>(self, a: Square<T, N>, results: &mut impl Results<T>)
    where
        Square<T, N>: Direct<T, N>;
}

/// Where an operation's results go: `output` counts the kernel's output arrays.
pub(super) trait Results<T> {
    fn vector<const N: usize>(&mut self, output: usize, vector: Vector<T, N>);
    fn matrix<const N: usize>(&mut self, output: usize, matrix: Square<T, N>);

    #[inline(always)]
    fn factors<const N: usize>(&mut self, factors: Factors<T, N>) {
        self.matrix(0, factors.u);
        self.vector(1, factors.s);
        self.matrix(2, factors.vt);
    }
}

impl<const N: usize> Compute<N> for Operation {
    #[inline(always)]
    fn compute<T: Real>(self, a: Square<T, N>, results: &mut impl Results<T>)
    where
        Square<T, N>: Direct<T, N>,
    {
        match self {
            Self::Svd(signs) => results.factors(a.svd(signs)),
            Self::Jacobi { .. } => unreachable!("the Jacobi method has a driver of its own"),
            Self::Values(signs) => results.vector(0, a.singular_values(signs)),
            Self::Polar(signs) => {
                let [r, p] = a.polar(signs);
                results.matrix(0, r);
                results.matrix(1, p);
            }
            Self::Rotation => results.matrix(0, a.closest_rotation()),
            Self::Quat => results.vector(0, a.closest_quat()),
            Self::Eigh => {
                let (w, v) = a.eigh();
                results.vector(0, w);
                results.matrix(1, v);
            }
            Self::Pinv { rcond } => results.matrix(0, a.pinv(rcond)),
        }
    }
}

#[derive(Clone, Copy)]
struct Jacobi<const FUSED: bool>(u32, Signs);

impl<const FUSED: bool> Compute<3> for Jacobi<FUSED> {
    #[inline(always)]
    fn compute<T: Real>(self, a: Square<T, 3>, results: &mut impl Results<T>) {
        results.factors(Method::<FUSED>::svd(a, self.0, self.1));
    }
}

pub(super) fn run(level: Level, kernel: &MatrixKernel, input: &[u8], outputs: &mut [&mut [u8]]) {
    let (layout, blocks) = (kernel.layout, input.len() / (4 * kernel.layout.words() * BLOCK));
    let mut a = Tile([[0.0; BLOCK]; 12]);
    let mut tiles = [a; 3];
    for (block, input) in input.chunks_exact(4 * layout.words() * BLOCK).enumerate() {
        load(level, input, &mut a);
        let tiles = &mut tiles;
        match kernel.operation {
            Operation::Jacobi { signs, sweeps, fma: Fma::Fused } => {
                dispatch!(level, simd => compute::<_, 3>(simd, Jacobi::<true>(sweeps, signs), layout, &a, tiles));
            }
            Operation::Jacobi { signs, sweeps, fma: Fma::Unfused } => {
                dispatch!(level, simd => compute::<_, 3>(simd, Jacobi::<false>(sweeps, signs), layout, &a, tiles));
            }
            operation if layout.size() == 2 => {
                dispatch!(level, simd => compute::<_, 2>(simd, operation, layout, &a, tiles));
            }
            operation => {
                dispatch!(level, simd => compute::<_, 3>(simd, operation, layout, &a, tiles))
            }
        }
        for (tile, output) in tiles.iter().zip(outputs.iter_mut()) {
            let bytes = output.len() / blocks;
            store(level, tile, &mut output[block * bytes..][..bytes]);
        }
    }
}

/// A run of lanes in the output tiles.
struct Lanes<'a> {
    tiles: &'a mut [Tile; 3],
    layout: Layout,
    first: usize,
}

impl<S: Simd> Results<Wide<S>> for Lanes<'_> {
    #[inline(always)]
    fn vector<const N: usize>(&mut self, output: usize, vector: Vector<Wide<S>, N>) {
        for i in 0..N {
            vector[i].store(&mut self.tiles[output].0[i][self.first..]);
        }
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, output: usize, matrix: Square<Wide<S>, N>) {
        for column in 0..N {
            for row in 0..N {
                let word = self.layout.word_of(column, row);
                matrix[column][row].store(&mut self.tiles[output].0[word][self.first..]);
            }
        }
    }
}

#[inline(always)]
fn compute<S: Simd, const N: usize>(
    simd: S,
    operation: impl Compute<N>,
    layout: Layout,
    a: &Tile,
    tiles: &mut [Tile; 3],
) where
    Square<Wide<S>, N>: Direct<Wide<S>, N>,
{
    for group in 0..BLOCK / Wide::<S>::LEN {
        let first = group * Wide::<S>::LEN;
        let matrix = Square(each!(column in N => Vector(each!(row in N => {
            Wide::load(simd, &a.0[layout.word_of(column, row)][first..])
        }))));
        operation.compute(matrix, &mut Lanes { tiles, layout, first });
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
