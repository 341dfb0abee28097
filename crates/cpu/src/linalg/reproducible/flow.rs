//! The reproducible method's stages, each of which hands its state on to the next.

use std::marker::PhantomData;
use std::ops::{IndexMut, Range};

use super::arithmetic::Mat3;
use crate::lanes::{Item, Lanes, Real};
use crate::prefetch::Lookahead;

/// The scaled matrix; the power of two that scaled it, and its inverse; and the bits of any NaN.
pub(super) type Scaled<T> = (Mat3<T>, T, T, T);

const SCALED_PLANES: usize = 12;
const STATE_PLANES: usize = 25;

/// The planes that a flow needs.
pub(crate) const SCRATCH: usize = SCALED_PLANES + 2 * STATE_PLANES;

pub(super) struct Flow<'a, L: Lanes, State> {
    lanes: L,
    ahead: &'a Lookahead,
    scaled: &'a [L::Plane],
    state: &'a mut [L::Plane],
    spare: &'a mut [L::Plane],
    kind: PhantomData<State>,
}

impl<'a, T: Real, L: Lanes<Real = T>> Flow<'a, L, ()> {
    pub fn new<In: Item<T>>(
        (lanes, ahead): (L, &'a Lookahead),
        inputs: &[L::Plane],
        scratch: &'a mut [L::Plane],
        scale: impl Fn(In) -> Scaled<T>,
    ) -> Self {
        let (scaled, rest) = scratch.split_at_mut(SCALED_PLANES);
        let (state, spare) = rest.split_at_mut(STATE_PLANES);
        stage(
            lanes,
            inputs,
            &[],
            scaled,
            #[inline(always)]
            move |a, ()| scale(a),
        );
        Self { lanes, ahead, scaled, state, spare, kind: PhantomData }
    }
}

impl<'a, T: Real, L: Lanes<Real = T>, State: Item<T>> Flow<'a, L, State> {
    pub fn then<Next: Item<T>>(self, step: impl Fn(Scaled<T>, State) -> Next) -> Flow<'a, L, Next> {
        const { assert!(Next::PLANES <= STATE_PLANES) };
        let Self { lanes, ahead, scaled, state, spare, .. } = self;
        if !L::IS_ONE {
            ahead.pause();
        }
        stage(lanes, scaled, state, spare, step);
        Flow { lanes, ahead, scaled, state: spare, spare: state, kind: PhantomData }
    }

    pub fn finish<Out: Item<T>>(
        self,
        outputs: &mut [L::Plane],
        step: impl Fn(Scaled<T>, State) -> Out,
    ) {
        stage(self.lanes, self.scaled, self.state, outputs, step);
    }
}

#[inline]
fn stage<L: Lanes, A: Item<L::Real>, B: Item<L::Real>, Out: Item<L::Real>>(
    lanes: L,
    first: &[L::Plane],
    second: &[L::Plane],
    results: &mut [L::Plane],
    step: impl Fn(A, B) -> Out,
) {
    lanes.run(
        #[inline(always)]
        move |lanes| each_lane(lanes, first, second, results, step),
    );
}

/// Only as arguments are its slices known not to overlap.
#[inline]
fn each_lane<T: Real, P: IndexMut<usize, Output = T>, A: Item<T>, B: Item<T>, Out: Item<T>>(
    lanes: Range<usize>,
    first: &[P],
    second: &[P],
    results: &mut [P],
    step: impl Fn(A, B) -> Out,
) {
    let (first, second, results) =
        (&first[..A::PLANES], &second[..B::PLANES], &mut results[..Out::PLANES]);
    for lane in lanes {
        step(A::load(first, lane), B::load(second, lane)).store(results, lane);
    }
}
