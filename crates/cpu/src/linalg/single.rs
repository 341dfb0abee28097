//! Any matrix operation on one matrix.

use bytemuck::Pod;
use sigmapack_gpu::linalg::{Layout, Options};

use super::{Svd, dispatch};

/// A column-major matrix: `[f32; 4]` for 2×2, `[f32; 9]` for 3×3.
///
/// These are what glam's `to_cols_array` gives and `from_cols_array` takes, in any version.
pub trait Matrix: Pod + sealed::Sealed {
    /// One number for each column: `[f32; 2]` or `[f32; 3]`.
    type Values: Pod + std::fmt::Debug + PartialEq;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for [f32; 4] {}
    impl Sealed for [f32; 9] {}
}

impl Matrix for [f32; 4] {
    type Values = [f32; 2];
}

impl Matrix for [f32; 9] {
    type Values = [f32; 3];
}

pub(super) const fn options<M: Matrix>() -> Options {
    Options::new(if size_of::<M::Values>() == 8 { Layout::Mat2 } else { Layout::Mat3 })
}

/// The numbers of all outputs, to be taken in order.
pub(super) struct Results {
    numbers: [f32; 21],
    taken: usize,
}

impl Results {
    /// What it calls is not generic, so that the twins are compiled with this crate's settings, and not the caller's.
    #[inline]
    pub fn of(name: &str, options: Options, inputs: &[f32]) -> Self {
        let mut numbers = [0.0; 21];
        dispatch::one(name, &options, inputs, &mut numbers);
        Self { numbers, taken: 0 }
    }

    pub fn next<Output: Pod>(&mut self) -> Output {
        self.taken += size_of::<Output>();
        bytemuck::pod_read_unaligned(
            &bytemuck::bytes_of(&self.numbers)[self.taken - size_of::<Output>()..self.taken],
        )
    }

    pub fn svd<M: Matrix>(mut self) -> Svd<M> {
        Svd { u: self.next(), s: self.next(), vt: self.next() }
    }
}
