//! The matrix twins, on one matrix for each set of a block.

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use fearless_simd::Level;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Operation, Options};

use super::{Matrix, Number, Triple};
use crate::lanes::{Float, Plane, each};
use crate::linalg::math::algebra::{Square, Vector};
use crate::prefetch::Lookahead;
use crate::twin::PlaneTwin;
use crate::{BLOCK, linalg};

pub(super) struct Solver {
    twin: Box<dyn PlaneTwin>,
    inputs: Vec<Plane>,
    size: usize,
}

/// Their numbers come out in space, where a matrix leaves z alone.
pub(super) struct Solutions<'a>(&'a [[f64; BLOCK]], usize);

impl Solver {
    /// `outputs` is the numbers that the operation gives.
    pub fn new(name: &str, size: usize, outputs: usize, level: Level) -> Self {
        let operation = Operation::named(name).expect("it is in the manifest");
        let options = Options::new(if size == 2 { Layout::DMat2 } else { Layout::DMat3 });
        Self {
            twin: linalg::twin(MatrixCall { operation, options }, outputs, level),
            inputs: zeroed_vec(9),
            size,
        }
    }

    pub fn solve(&mut self, matrices: impl Iterator<Item = Matrix>) -> Solutions<'_> {
        let (planes, size, mut count) =
            (cast_slice_mut::<_, [Number; BLOCK]>(&mut self.inputs), self.size, 0);
        for matrix in matrices {
            for at in 0..9 {
                if size == 3 {
                    planes[at][count] = matrix[at / 3][at % 3];
                } else if at < 4 {
                    planes[at][count] = matrix[at / 2][at % 2];
                }
            }
            count += 1;
        }
        let results = if count == 0 {
            &[]
        } else {
            self.twin.run(&self.inputs, count, &Lookahead::default())
        };
        Solutions(cast_slice(results), size)
    }
}

impl Solutions<'_> {
    /// Of solution `lane`, from its number `first`.
    #[inline]
    pub fn vector(&self, first: usize, lane: usize) -> Triple {
        Vector(each!(i in 3 => Float(if i < self.1 { self.0[first + i][lane] } else { 0.0 })))
    }

    #[inline]
    pub fn matrix(&self, first: usize, lane: usize) -> Matrix {
        Square(each!(i in 3 => match i < self.1 {
            true => self.vector(first + i * self.1, lane),
            false => Vector([0.0, 0.0, 1.0].map(Float)),
        }))
    }
}
