//! Any matrix operation on a block of lanes.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::operation::{Given, Operation, Output, Results};
use crate::kernel::description::Twin;
use crate::lanes::block::{Block, Plane};
use crate::lanes::prefetch::Lookahead;
use crate::lanes::{Doubles, Lanes, Pinned, Precision, Singles, Twice, for_blocks};
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::direct::Work;
use crate::linalg::math::method::{Decompose, Method};
use crate::linalg::options::Layout;

pub(super) fn new<O: Operation>(level: Level, layout: Layout, operation: O) -> Twin<'static> {
    if const { O::IS_PINNED } {
        return for_blocks!(level, simd => in_lanes::<Pinned<Twice<Singles<_>>>, O>(simd, layout.size(), operation));
    }
    if const { O::HAS_F64 } && layout.precision() == Precision::Double {
        return for_blocks!(level, simd => in_lanes::<Doubles<_>, O>(simd, layout.size(), operation));
    }
    for_blocks!(level, simd => in_lanes::<Singles<_>, O>(simd, layout.size(), operation))
}

fn in_lanes<T: Lanes, O: Operation>(simd: T::Simd, size: usize, operation: O) -> Twin<'static> {
    if const { O::HAS_2X2 } && size == 2 {
        return of_size::<T, O, 2>(simd, operation);
    }
    of_size::<T, O, 3>(simd, operation)
}

fn of_size<T: Lanes, O: Operation, const N: usize>(simd: T::Simd, operation: O) -> Twin<'static>
where
    Work<T, N>: Decompose,
{
    let mut batch = Vec::new();
    Twin::Lanes(Box::new(move |block| {
        resize::<T, N>(simd, &mut batch, block.count.div_ceil(T::COUNT));
        simd.vectorize(
            #[inline(always)]
            || run(simd, operation, &mut batch, block),
        );
    }))
}

#[inline(always)]
fn run<T: Lanes, O: Operation, const N: usize>(
    simd: T::Simd,
    operation: O,
    batch: &mut [Work<T, N>],
    Block { inputs, outputs, ahead, .. }: Block<'_>,
) where
    Work<T, N>: Decompose,
{
    let (mut poison, mut is_settled) = (T::zero(simd), true);
    for (vector, work) in batch.iter_mut().enumerate() {
        operation.prepare(Loads { simd, inputs, vector }, work);
        poison = poison.or_bits(work.scale.poison);
        is_settled &= operation.is_settled(work);
    }
    if is_settled {
        ahead.fetch(0, 1);
    } else {
        decompose(simd, operation.method(), batch, ahead);
    }
    let outputs = &mut outputs[..const { Output::numbers(O::OUTPUTS, N) * T::PRECISION.words() }];
    for (vector, work) in batch.iter().enumerate() {
        operation
            .finish(work, &mut Stores { given: Loads { simd, inputs, vector }, outputs, next: 0 });
    }
    if !T::all(poison.less_than(poison.constant(1.0))) {
        spread_poison(simd, batch, outputs);
    }
}

// These three are not inlined, so that all operations share one copy of the bulk of the code.

#[inline(never)]
pub(super) fn resize<T: Lanes, const N: usize>(
    simd: T::Simd,
    batch: &mut Vec<Work<T, N>>,
    vectors: usize,
) {
    batch.resize_with(vectors, || Work::new(Square([Vector([T::zero(simd); N]); N])));
}

#[inline(never)]
pub(super) fn decompose<S: Simd, W: Decompose>(
    simd: S,
    method: Method,
    batch: &mut [W],
    ahead: &Lookahead,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            W::decompose(
                method,
                batch,
                #[inline(always)]
                |pause, pauses| ahead.fetch(pause, pauses),
            )
        },
    );
}

#[inline(never)]
fn spread_poison<T: Lanes, const N: usize>(
    simd: T::Simd,
    batch: &[Work<T, N>],
    outputs: &mut [Plane],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for at in 0..outputs.len() / T::PRECISION.words() {
                for (vector, work) in batch.iter().enumerate() {
                    T::load(simd, outputs, at, vector)
                        .or_bits(work.scale.poison)
                        .store(outputs, at, vector);
                }
            }
        },
    );
}

/// One vector of each input.
#[derive(Clone, Copy)]
struct Loads<'a, S> {
    simd: S,
    inputs: &'a [Plane],
    vector: usize,
}

impl<T: Lanes> Given<T> for Loads<'_, T::Simd> {
    #[inline(always)]
    fn number(self, at: usize) -> T {
        T::load(self.simd, self.inputs, at, self.vector)
    }
}

/// Its way to each output in turn.
struct Stores<'a, S> {
    given: Loads<'a, S>,
    outputs: &'a mut [Plane],
    next: usize,
}

impl<T: Lanes> Results<T> for Stores<'_, T::Simd> {
    #[inline(always)]
    fn given(&self) -> impl Given<T> {
        self.given
    }

    #[inline(always)]
    fn output<const K: usize>(&mut self, _: usize, numbers: [T; K]) {
        for (at, number) in numbers.iter().enumerate() {
            number.store(self.outputs, self.next + at, self.given.vector);
        }
        self.next += K;
    }

    /// A column at a time, so that no more than that waits in registers.
    #[inline(always)]
    fn matrix<const N: usize>(&mut self, matrix: &Square<T, N>) {
        for column in 0..N {
            self.vector(matrix[column]);
        }
    }
}
