//! How the matrix twins reach SIMD: their math is written for one number, as the shaders' is.
//!
//! A twin is a row of stages. Each stage is a short loop over the lanes of some planes, which the
//! compiler turns into vectors of the instruction set chosen at run time. For that, all that a stage
//! calls must be inlined into it, and be free of branches.

mod item;
mod real;

use std::marker::PhantomData;
use std::ops::{IndexMut, Range};

pub use item::Item;
pub use real::{Float, Real};

/// One number of each item of a block: 128 `f32`s or 64 `f64`s.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Plane(pub [u8; 512]);

/// The items that a twin is working on.
pub trait Lanes: Copy + 'static {
    type Real: Real;
    type Plane: Copy + IndexMut<usize, Output = Self::Real>;

    /// Whether there is just one item, as in the functions of one matrix.
    const IS_ONE: bool;

    fn zeros() -> Self::Plane;

    /// Runs a stage, which loops over the range. Some of its lanes may hold leftovers.
    fn run<R>(self, stage: impl FnOnce(Range<usize>) -> R) -> R;
}

/// An instruction set.
pub trait Target: Copy + 'static {
    /// Calls `code`, compiled for this one.
    fn enter<R>(self, code: impl FnOnce() -> R) -> R;
}

/// What every CPU of this architecture has.
#[derive(Clone, Copy)]
pub struct Baseline;

impl Target for Baseline {
    /// Not inlined, so that all operations share one copy of a stage.
    #[inline(never)]
    fn enter<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }
}

/// The one that the caller is compiled for.
#[derive(Clone, Copy)]
pub(crate) struct Entered;

impl Target for Entered {
    #[inline(always)]
    fn enter<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }
}

impl<S: fearless_simd::Simd> Target for S {
    #[inline(always)]
    fn enter<R>(self, code: impl FnOnce() -> R) -> R {
        self.vectorize(code)
    }
}

/// Up to `WIDTH` items, in the arithmetic `T`.
#[derive(Clone, Copy)]
pub struct Batch<On, T, const WIDTH: usize> {
    target: On,
    count: usize,
    real: PhantomData<T>,
}

impl<On, T, const WIDTH: usize> Batch<On, T, WIDTH> {
    pub fn new(target: On, count: usize) -> Self {
        Self { target, count, real: PhantomData }
    }
}

impl<On: Target, T: Real, const WIDTH: usize> Lanes for Batch<On, T, WIDTH> {
    type Real = T;
    type Plane = [T; WIDTH];

    const IS_ONE: bool = WIDTH == 1;

    fn zeros() -> [T; WIDTH] {
        [T::of(0.0); WIDTH]
    }

    #[inline(always)]
    fn run<R>(self, stage: impl FnOnce(Range<usize>) -> R) -> R {
        self.target.enter(
            #[inline(always)]
            move || {
                // In whole vectors, so that no loop needs an end for the rest.
                let vector = WIDTH.div_ceil(8);
                stage(0..((self.count.wrapping_sub(1) % WIDTH) / vector + 1) * vector)
            },
        )
    }
}

/// `[value; N]` with `value` evaluated for each index. `array::from_fn` might not be inlined.
macro_rules! each {
    ($i:ident in $n:expr => $value:expr) => {
        $crate::lanes::inlined::<_, { $n }>(
            #[inline(always)]
            |$i: usize| $value,
        )
    };
}
pub(crate) use each;

/// With no loop for a vector's few entries, each of their indices is a constant from the start.
#[inline(always)]
pub(crate) fn inlined<T: Copy, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut all = [value(0); N];
    if const { N > 1 } {
        all[1 % N] = value(1);
    }
    if const { N > 2 } {
        all[2 % N] = value(2);
    }
    if const { N > 3 } {
        for (i, slot) in all.iter_mut().enumerate().skip(3) {
            *slot = value(i);
        }
    }
    all
}
