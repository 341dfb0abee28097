//! The matrix twins, on one matrix for each set of a block.

use bytemuck::cast_slice;
use fearless_simd::Level;

use super::Numbers;
use super::real::Float;

use super::algebra::{Matrices, Vectors};
use crate::BLOCK;
use crate::generated::{Frame, entry};
use crate::prefetch::Lookahead;

pub(super) struct Solver {
    frame: Frame,
    size: usize,
}

/// Their numbers come out in space, where a matrix leaves z alone.
pub(super) struct Solutions<'a> {
    numbers: &'a [Numbers],
    size: usize,
}

impl Solver {
    pub fn new(key: usize, size: usize, level: Level) -> Self {
        Self { frame: Frame::new(entry!(level, double::points(key + size - 2))), size }
    }

    pub fn solve(&mut self, matrices: &Matrices<Numbers>, count: usize) -> Solutions<'_> {
        for at in 0..self.size * self.size {
            self.frame.planes[at] = cast_slice(&matrices.0[at / self.size].0[at % self.size])[0];
        }
        self.frame.run(8 * count, &mut Lookahead::default());
        Solutions {
            numbers: cast_slice(&self.frame.planes[self.size * self.size..]),
            size: self.size,
        }
    }
}

impl Solutions<'_> {
    /// Copies those that start at number `first`.
    pub fn vectors(&self, first: usize, to: &mut Vectors<Numbers>) {
        to.0[..self.size].copy_from_slice(&self.numbers[first..][..self.size]);
    }

    pub fn matrices(&self, first: usize, transposes: bool, to: &mut Matrices<Numbers>) {
        for (column, row) in (0..9).map(|at| (at / 3, at % 3)) {
            let at = if transposes { row * self.size + column } else { column * self.size + row };
            if column.max(row) < self.size {
                to.0[column].0[row] = self.numbers[first + at];
            } else {
                to.0[column].0[row] = [Float(f64::from(column == row)); BLOCK];
            }
        }
    }
}
