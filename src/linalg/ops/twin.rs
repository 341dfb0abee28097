//! Any matrix operation on a block of lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::operation::{Operation, Results};
use crate::kernel::description::Twin;
use crate::lanes::block::{Block, Plane};
use crate::lanes::prefetch::Lookahead;
use crate::lanes::{Real, Wide, each};
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::direct::{MOST_PAUSES, Work};
use crate::linalg::math::method::{Decompose, Method};

pub(super) fn new(level: Level, size: usize, operation: impl Operation) -> Twin<'static> {
    match size {
        2 => dispatch!(level, simd => of_size::<_, 2>(simd, operation)),
        _ => dispatch!(level, simd => of_size::<_, 3>(simd, operation)),
    }
}

fn of_size<S: Simd, const N: usize>(simd: S, operation: impl Operation) -> Twin<'static>
where
    Work<Wide<S>, N>: Decompose,
{
    let mut batch = Vec::new();
    Twin::Lanes(Box::new(move |block| {
        simd.vectorize(
            #[inline(always)]
            || run::<S, N>(simd, operation, &mut batch, block),
        );
    }))
}

#[inline(always)]
fn run<S: Simd, const N: usize>(
    simd: S,
    operation: impl Operation,
    batch: &mut Vec<Work<Wide<S>, N>>,
    Block { inputs, outputs, count, ahead }: Block<'_>,
) where
    Work<Wide<S>, N>: Decompose,
{
    let (zero, vectors) = (Wide(S::f32s::splat(simd, 0.0)), count.div_ceil(S::f32s::LEN));
    if batch.len() != vectors {
        batch.resize(vectors, Work::new(Square([Vector([zero; N]); N])));
    }
    let inputs = &inputs[..N * N];
    for (vector, work) in batch.iter_mut().enumerate() {
        let a =
            each!(c in N => Vector(each!(r in N => Wide(inputs[c * N + r].load(simd, vector)))));
        operation.prepare(Square(a), work);
    }
    decompose(simd, operation.method(), batch, ahead);
    for (vector, work) in batch.iter().enumerate() {
        let poison = work.scale.poison;
        operation.finish(work, &mut Planes { planes: outputs, next: 0, vector, poison });
    }
}

/// Not inlined, so that all operations share one copy of the bulk of the code.
#[inline(never)]
fn decompose<S: Simd, W: Decompose>(simd: S, method: Method, batch: &mut [W], ahead: &Lookahead) {
    simd.vectorize(
        #[inline(always)]
        || {
            W::decompose(
                method,
                batch,
                #[inline(always)]
                |pause| ahead.fetch(pause, MOST_PAUSES),
            );
        },
    );
}

/// One vector of each output plane.
struct Planes<'a, S: Simd> {
    planes: &'a mut [Plane],
    next: usize,
    vector: usize,
    poison: Wide<S>,
}

impl<S: Simd> Results<Wide<S>> for Planes<'_, S> {
    #[inline(always)]
    fn number(&mut self, number: Wide<S>) {
        self.planes[self.next].store::<S>(self.vector, number.or_bits(self.poison).0);
        self.next += 1;
    }
}
