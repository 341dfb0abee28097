//! Runs the operations over slices, a block at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Fma;
use super::algebra::{Square, Vector};
use super::direct::{Direct, MOST_PAUSES, Work};
use super::jacobi::Method;
use super::kernel::{MatrixKernel, Operation};
use super::memory::{Outputs, load};
use crate::kernel::BLOCK;
use crate::lanes::prefetch::Lookahead;
use crate::lanes::{Real, Wide};

/// The vectors in a block, at the narrowest SIMD.
pub(super) const MOST_VECTORS: usize = BLOCK / 4;

pub(super) fn run(level: Level, kernel: &MatrixKernel, input: &[u8], outputs: &mut [&mut [u8]]) {
    let stream = &mut Stream { kernel: *kernel, input, outputs };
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
    fn decompose(self, batch: &mut [Work<T, N>], ahead: &Lookahead);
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
    fn decompose(self, batch: &mut [Work<T, N>], ahead: &Lookahead) {
        Operation::decompose(
            self,
            batch,
            #[inline(always)]
            |pause| ahead.fetch(pause, MOST_PAUSES),
        );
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
    fn decompose(self, batch: &mut [Work<T, 3>], _: &Lookahead) {
        Method::<FUSED>::factorize(batch, self.0);
    }
}

struct Stream<'a, 'b> {
    kernel: MatrixKernel,
    input: &'a [u8],
    outputs: &'a mut [&'b mut [u8]],
}

impl Stream<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(&mut self, simd: S, method: impl Decompose<Wide<S>, N>) {
        let (layout, operation) = (self.kernel.layout, method.operation(&self.kernel));
        let blocks = self.input.len() / (4 * layout.words() * BLOCK);
        let arrays = [self.input].into_iter().chain(self.outputs.iter().map(|output| &**output));
        let mut ahead = Lookahead::new(arrays, blocks);
        let mut outputs = Outputs { arrays: self.outputs, layout };
        let zero = Wide(S::f32s::splat(simd, 0.0));
        let vectors = BLOCK / S::f32s::LEN;
        let mut batch = vec![Work::new(Square([Vector([zero; N]); N])); vectors];
        for block in 0..blocks {
            for (item, work) in (block * vectors..).zip(&mut batch) {
                operation.prepare(load(simd, layout, self.input, item), work);
            }
            method.decompose(&mut batch, &ahead);
            ahead.advance();
            for (item, work) in (block * vectors..).zip(&batch) {
                operation.finish(work, item, &mut outputs);
            }
        }
    }
}
