//! The decompositions that operations are built on.

use super::direct::{Direct, Meanwhile, Work};
use super::jacobi::Jacobi;
use crate::lanes::Real;
use crate::linalg::options::Fma;

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// The signed SVD.
    Factors,
    /// The same, with its small values mended.
    Svd,
    /// The signed singular values alone.
    Values,
    /// For symmetric matrices: the eigenvalues, descending, as `s`, and any vectors as `u`.
    Eigen { with_vectors: bool },
    /// The signed SVD of 3×3 matrices, from sums and products alone.
    Jacobi { sweeps: u32, fma: Fma },
}

pub(crate) trait Decompose: Sized {
    /// Leaves its results in `factors`.
    fn decompose(method: Method, batch: &mut [Self], meanwhile: impl Meanwhile);
}

impl<T: Real> Decompose for Work<T, 3> {
    #[inline(always)]
    fn decompose(method: Method, batch: &mut [Self], meanwhile: impl Meanwhile) {
        if const { T::PRECISION.words() == 1 && !T::IS_PINNED } {
            match method {
                Method::Jacobi { sweeps, fma: Fma::Fused } => {
                    return Jacobi::<true>::factorize(batch, sweeps);
                }
                Method::Jacobi { sweeps, .. } => return Jacobi::<false>::factorize(batch, sweeps),
                _ => {}
            }
        }
        directly::<T, _>(method, batch, meanwhile);
    }
}

impl<T: Real> Decompose for Work<T, 2> {
    #[inline(always)]
    fn decompose(method: Method, batch: &mut [Self], meanwhile: impl Meanwhile) {
        directly::<T, _>(method, batch, meanwhile);
    }
}

#[inline(always)]
fn directly<T: Real, W: Direct>(method: Method, batch: &mut [W], meanwhile: impl Meanwhile) {
    match method {
        Method::Values if const { !T::IS_PINNED } => W::find_values(batch, meanwhile),
        Method::Eigen { with_vectors } => W::diagonalize(batch, meanwhile, with_vectors),
        _ => {
            W::factorize(batch, meanwhile);
            if const { !T::IS_PINNED } && matches!(method, Method::Svd) {
                for work in batch {
                    work.mend();
                }
            }
        }
    }
}
