//! Any matrix operation on one matrix.

use super::operation::{Given, Operation, Results};
use crate::lanes::{Pinned, Real, each};
use crate::linalg::math::algebra::Square;
use crate::linalg::math::direct::Work;
use crate::linalg::math::method::Decompose;

/// A column-major matrix: `[f32; 4]` for 2×2, `[f32; 9]` for 3×3.
///
/// These are what glam's `to_cols_array` gives and `from_cols_array` takes, in any version.
pub trait Matrix: Copy + sealed::Floats<Self::Values> {
    /// One number for each column: `[f32; 2]` or `[f32; 3]`.
    type Values: Copy + std::fmt::Debug + PartialEq;
}

mod sealed {
    pub trait Floats<Values> {
        const SIZE: usize;
        fn floats(&self) -> &[f32];
        fn floats_of(values: &Values) -> &[f32];
        fn matrix(floats: &[f32]) -> Self;
        fn values(floats: &[f32]) -> Values;
    }
}

macro_rules! impl_matrix {
    ($($n:literal)*) => {$(
        impl Matrix for [f32; $n * $n] {
            type Values = [f32; $n];
        }

        impl sealed::Floats<[f32; $n]> for [f32; $n * $n] {
            const SIZE: usize = $n;
            #[inline]
            fn floats(&self) -> &[f32] {
                self
            }
            #[inline]
            fn floats_of(values: &[f32; $n]) -> &[f32] {
                values
            }
            #[inline]
            fn matrix(floats: &[f32]) -> Self {
                std::array::from_fn(|i| floats[i])
            }
            #[inline]
            fn values(floats: &[f32]) -> [f32; $n] {
                std::array::from_fn(|i| floats[i])
            }
        }
    )*};
}
impl_matrix!(2 3);

/// One matrix is a chain of dependent operations, which fused multiply-adds shorten.
/// Its other lanes cost nothing.
#[cfg(target_arch = "x86_64")]
type Fast = crate::lanes::Singles<fearless_simd::Avx2>;
#[cfg(not(target_arch = "x86_64"))]
type Fast = f32;

/// The numbers of all outputs, to be taken in order.
#[derive(Default)]
pub(crate) struct Words {
    pub floats: [f32; 21],
    taken: usize,
}

impl Words {
    /// From the numbers of all inputs. Call this from a function that is not generic, so that it is
    /// compiled with this crate, and not with the caller's settings.
    #[inline(always)]
    pub fn of<O: Operation>(operation: O, size: usize, inputs: &[f32]) -> Self {
        if const { O::HAS_2X2 } && size == 2 {
            return Self::sized::<2>(operation, inputs);
        }
        Self::sized::<3>(operation, inputs)
    }

    /// The same for an operation in pinned arithmetic.
    #[inline(never)]
    pub fn pinned(operation: impl Operation, size: usize, inputs: &[f32]) -> Self {
        match size {
            2 => Self::compute::<_, 2>(Pinned(0.0), operation, inputs),
            _ => Self::compute::<_, 3>(Pinned(0.0), operation, inputs),
        }
    }

    #[inline(always)]
    fn sized<const N: usize>(operation: impl Operation, inputs: &[f32]) -> Self
    where
        Work<f32, N>: Decompose,
        Work<Fast, N>: Decompose,
    {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            use crate::lanes::Lanes;
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || Self::compute::<Fast, N>(Fast::zero(avx2), operation, inputs),
            );
        }
        Self::compute::<f32, N>(0.0, operation, inputs)
    }

    /// In the arithmetic of `like`.
    #[inline(always)]
    pub fn compute<T: Real, const N: usize>(
        like: T,
        operation: impl Operation,
        inputs: &[f32],
    ) -> Self
    where
        Work<T, N>: Decompose,
    {
        let given = Floats { like, inputs };
        let mut batch = [Work::new(given.square(0, N))];
        operation.prepare(given, &mut batch[0]);
        if !operation.is_settled(&batch[0]) {
            Work::decompose(operation.method(), &mut batch, |_, _| {});
        }
        let mut first = FirstLanes { given, words: Self::default(), next: 0 };
        operation.finish(&batch[0], &mut first);
        if batch[0].scale.poison.first().is_nan() {
            first.words.floats.fill(f32::NAN);
        }
        first.words
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> &[f32] {
        self.taken += count;
        &self.floats[self.taken - count..self.taken]
    }

    pub fn matrix<M: Matrix>(&mut self) -> M {
        M::matrix(self.take(M::SIZE * M::SIZE))
    }

    pub fn values<M: Matrix>(&mut self) -> M::Values {
        M::values(self.take(M::SIZE))
    }
}

#[inline(always)]
pub(super) fn square<const N: usize>(inputs: &[f32]) -> Square<f32, N> {
    Floats { like: 0.0, inputs }.square(0, N)
}

#[derive(Clone, Copy)]
struct Floats<'a, T> {
    like: T,
    inputs: &'a [f32],
}

impl<T: Real> Given<T> for Floats<'_, T> {
    #[inline(always)]
    fn number(self, at: usize) -> T {
        self.like.constant_bits(self.inputs[at].to_bits().into())
    }
}

struct FirstLanes<'a, T> {
    given: Floats<'a, T>,
    words: Words,
    next: usize,
}

impl<T: Real> Results<T> for FirstLanes<'_, T> {
    #[inline(always)]
    fn given(&self) -> impl Given<T> {
        self.given
    }

    #[inline(always)]
    fn output<const K: usize>(&mut self, _: usize, numbers: [T; K]) {
        self.words.floats[self.next..][..K].copy_from_slice(&each!(i in K => numbers[i].first()));
        self.next += K;
    }
}
