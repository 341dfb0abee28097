//! Any matrix operation on a block of lanes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::operation::{Operation, Output, Results};
use crate::kernel::description::Twin;
use crate::lanes::block::{Block, Memory, Ports};
use crate::lanes::prefetch::Lookahead;
use crate::lanes::{Real, Wide, each};
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::direct::Work;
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
    let mut batch = Vec::<Work<_, N>>::new();
    Twin::Lanes(Box::new(move |Block { memory, count, ahead }| {
        simd.vectorize(
            #[inline(always)]
            || match memory {
                Memory::Planes(ports) => run(simd, operation, &mut batch, ports, count, ahead),
                Memory::Tight(ports) => run(simd, operation, &mut batch, ports, count, ahead),
            },
        );
    }))
}

#[inline(always)]
fn run<S: Simd, O: Operation, const N: usize>(
    simd: S,
    operation: O,
    batch: &mut Vec<Work<Wide<S>, N>>,
    mut ports: impl Ports,
    count: usize,
    ahead: &Lookahead,
) where
    Work<Wide<S>, N>: Decompose,
{
    let (zero, vectors) = (Wide(S::f32s::splat(simd, 0.0)), count.div_ceil(S::f32s::LEN));
    if batch.len() != vectors {
        batch.resize(vectors, Work::new(Square([Vector([zero; N]); N])));
    }
    for (vector, work) in batch.iter_mut().enumerate() {
        let a = if N == 2 {
            &ports.load::<S, 4>(simd, vector, N)[..]
        } else {
            &ports.load::<S, 9>(simd, vector, N)[..]
        };
        operation
            .prepare(Square(each!(c in N => Vector(each!(r in N => Wide(a[c * N + r]))))), work);
    }
    decompose(simd, operation.method(), batch, ahead);
    ports.expect(const { Output::numbers(O::OUTPUTS, N) });
    for (vector, work) in batch.iter().enumerate() {
        let poison = work.scale.poison;
        operation.finish(work, &mut Stores { ports: &mut ports, vector, before: [0, 0], poison });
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
                |pause, pauses| ahead.fetch(pause, pauses),
            );
        },
    );
}

/// One vector's way to each output in turn.
struct Stores<'a, S: Simd, P> {
    ports: &'a mut P,
    vector: usize,
    before: [usize; 2],
    poison: Wide<S>,
}

impl<S: Simd, P: Ports> Results<Wide<S>> for Stores<'_, S, P> {
    #[inline(always)]
    fn output<const K: usize>(&mut self, columns: usize, numbers: [Wide<S>; K]) {
        let numbers = each!(i in K => numbers[i].or_bits(self.poison).0);
        self.ports.store::<S, K>(self.vector, self.before, columns, numbers);
        self.before = [self.before[0] + 1, self.before[1] + K];
    }
}
