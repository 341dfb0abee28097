//! Values that lie across a run of planes, in one lane.

use std::ops::IndexMut;

use super::real::Real;
use crate::unrolled::each;

/// A number, or arrays and tuples of numbers, which take one plane each, in order.
pub trait Item<T>: Copy {
    const PLANES: usize;

    fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self;
    fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize);
}

impl<T: Real> Item<T> for T {
    const PLANES: usize = 1;

    #[inline(always)]
    fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self {
        planes[0][lane]
    }

    #[inline(always)]
    fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize) {
        planes[0][lane] = self;
    }
}

impl<T: Real, A: Item<T>, const N: usize> Item<T> for [A; N] {
    const PLANES: usize = N * A::PLANES;

    #[inline(always)]
    fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self {
        each!(i in N => A::load(&planes[i * A::PLANES..], lane))
    }

    #[inline(always)]
    fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize) {
        let mut i = 0;
        while i < N {
            self[i].store(&mut planes[i * A::PLANES..], lane);
            i += 1;
        }
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no part, and none follows the last")]
        impl<T: Real, $($part: Item<T>),*> Item<T> for ($($part,)*) {
            const PLANES: usize = 0 $(+ $part::PLANES)*;

            #[inline(always)]
            fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self {
                let mut end = 0;
                ($({ end += $part::PLANES; $part::load(&planes[end - $part::PLANES..], lane) },)*)
            }

            #[inline(always)]
            fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize) {
                let mut start = 0;
                $(self.$index.store(&mut planes[start..], lane); start += $part::PLANES;)*
            }
        }
    )*};
}
tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
