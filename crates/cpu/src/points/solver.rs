//! The matrix twins, on one matrix for each set of a block.

use bytemuck::{cast, cast_slice, zeroed_vec};
use fearless_simd::Level;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Operation, Options};

use super::Numbers;
use crate::lanes::{Float, Plane};
use crate::linalg::math::block::{Matrices, Vectors};
use crate::prefetch::Lookahead;
use crate::twin::PlaneTwin;
use crate::{BLOCK, linalg};

pub(super) struct Solver {
    twin: Box<dyn PlaneTwin>,
    inputs: Vec<Plane>,
    size: usize,
}

/// Their numbers come out in space, where a matrix leaves z alone.
pub(super) struct Solutions<'a> {
    numbers: &'a [Numbers],
    size: usize,
}

impl Solver {
    /// `outputs` is the numbers that the operation gives.
    pub fn new(name: &str, size: usize, outputs: usize, level: Level) -> Self {
        let operation = Operation::named(name).expect("it is in the manifest");
        let options = Options::new(if size == 2 { Layout::DMat2 } else { Layout::DMat3 });
        Self {
            twin: linalg::twin(MatrixCall { operation, options }, outputs, level),
            inputs: zeroed_vec(size * size),
            size,
        }
    }

    pub fn solve(&mut self, matrices: &Matrices<Numbers>, count: usize) -> Solutions<'_> {
        for (at, plane) in self.inputs.iter_mut().enumerate() {
            *plane = cast(matrices.0[at / self.size].0[at % self.size]);
        }
        let numbers = cast_slice(self.twin.run(&self.inputs, count, &Lookahead::default()));
        Solutions { numbers, size: self.size }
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
