//! Moves matrices between their layout in memory and SIMD lanes.

use fearless_simd::prelude::*;

use super::Layout;
use super::algebra::{Square, Vector, each};
use super::operations::Results;
use crate::lanes::Wide;
use crate::lanes::transpose::{from_lanes, to_lanes};

/// Vector number `item` of `bytes`: as many matrices as there are lanes.
#[inline(always)]
pub(super) fn load<S: Simd, const N: usize>(
    simd: S,
    layout: Layout,
    bytes: &[u8],
    item: usize,
) -> Square<Wide<S>, N> {
    let matrix = match layout {
        _ if N == 2 => columns::<S, N, 4>(simd, bytes, item),
        Layout::Mat3A => columns::<S, N, 12>(simd, bytes, item),
        _ => columns::<S, N, 9>(simd, bytes, item),
    };
    if layout.is_row_major() { matrix.transpose() } else { matrix }
}

#[inline(always)]
fn columns<S: Simd, const N: usize, const K: usize>(
    simd: S,
    bytes: &[u8],
    item: usize,
) -> Square<Wide<S>, N> {
    let size = S::u8s::LEN;
    let bytes = &bytes[item * K * size..][..K * size];
    let memory = each!(i in K => S::u8s::from_slice(simd, &bytes[i * size..][..size]).bitcast());
    let words = to_lanes::<S, K>(memory);
    Square(each!(column in N => Vector(each!(row in N => Wide(words[column * (K / N) + row])))))
}

/// A kernel's output arrays.
pub(super) struct Outputs<'a, 'b> {
    pub arrays: &'a mut [&'b mut [u8]],
    pub layout: Layout,
}

impl Outputs<'_, '_> {
    /// Stores `K` words to an item. What the columns do not fill is padding, and zero.
    #[inline(always)]
    fn store<S: Simd, const N: usize, const COLUMNS: usize, const K: usize>(
        &mut self,
        item: usize,
        output: usize,
        columns: [Vector<Wide<S>, N>; COLUMNS],
    ) {
        let mut words = [S::f32s::splat(columns[0][0].0.token(), 0.0); K];
        for column in 0..COLUMNS {
            for row in 0..N {
                words[column * (K / COLUMNS) + row] = columns[column][row].0;
            }
        }
        let (size, memory) = (S::u8s::LEN, from_lanes::<S, K>(words));
        let bytes = &mut self.arrays[output][item * K * size..][..K * size];
        for i in 0..K {
            memory[i].to_bytes().store_slice(&mut bytes[i * size..][..size]);
        }
    }
}

impl<S: Simd> Results<Wide<S>> for Outputs<'_, '_> {
    #[inline(always)]
    fn vector<const N: usize>(&mut self, item: usize, output: usize, vector: Vector<Wide<S>, N>) {
        match self.layout {
            Layout::Mat3A if N == 3 => self.store::<S, N, 1, 4>(item, output, [vector]),
            _ => self.store::<S, N, 1, N>(item, output, [vector]),
        }
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, item: usize, output: usize, matrix: Square<Wide<S>, N>) {
        let Square(columns) = if self.layout.is_row_major() { matrix.transpose() } else { matrix };
        match self.layout {
            _ if N == 2 => self.store::<S, N, N, 4>(item, output, columns),
            Layout::Mat3A => self.store::<S, N, N, 12>(item, output, columns),
            _ => self.store::<S, N, N, 9>(item, output, columns),
        }
    }
}
