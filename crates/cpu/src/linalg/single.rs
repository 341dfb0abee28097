//! Any matrix operation on one matrix.

use bytemuck::Pod;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Operation, Options};

use super::Svd;
use crate::generated;

/// Of an operation that has parameters: two matrices, and two limits.
const MOST_INPUTS: usize = 20;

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

/// One item of `f32`, from the numbers of all its inputs to those of all its outputs.
#[inline]
pub fn run_on_one(call: &MatrixCall, inputs: &[f32], outputs: &mut [f32]) {
    let mut parameters = call.parameters().map(|it| f32::from_bits(it.word()));
    let Some(first) = parameters.next() else {
        return run_variant(call.variant(), inputs, outputs);
    };
    let mut all = [0.0; MOST_INPUTS];
    all[..inputs.len()].copy_from_slice(inputs);
    all[inputs.len()..][..2].copy_from_slice(&[first, parameters.next().unwrap_or(0.0)]);
    run_variant(call.variant(), &all, outputs);
}

/// It is not generic, so that the twins are compiled with this crate's settings, and not the caller's.
#[inline(never)]
fn run_variant(variant: usize, inputs: &[f32], outputs: &mut [f32]) {
    generated::run_on_one!(matrices(variant, inputs, outputs));
}

/// The numbers of all outputs, to be taken in order.
pub(super) struct Results {
    pub numbers: [f32; 21],
    taken: usize,
}

impl Results {
    pub const NAN: Self = Self { numbers: [f32::NAN; 21], taken: 0 };

    /// They are NaN for a cut-off that a kernel would refuse.
    #[inline(always)]
    pub fn of(operation: Operation, options: Options, inputs: &[f32]) -> Self {
        let mut results = Self::NAN;
        if options.has_sound_rcond() {
            run_on_one(&MatrixCall { operation, options }, inputs, &mut results.numbers);
        }
        results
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
