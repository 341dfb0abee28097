//! The decompositions that operations are built on.

use super::direct::{Direct, Meanwhile, Work};
use super::jacobi::Jacobi;
use crate::lanes::Real;
use crate::linalg::options::Fma;

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// The signed SVD.
    Factors,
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
        if const { T::PRECISION.words() == 1 } {
            match method {
                Method::Jacobi { sweeps, fma: Fma::Fused } => {
                    return Jacobi::<true>::factorize(batch, sweeps);
                }
                Method::Jacobi { sweeps, .. } => return Jacobi::<false>::factorize(batch, sweeps),
                _ => {}
            }
        }
        directly(method, batch, meanwhile);
    }
}

impl<T: Real> Decompose for Work<T, 2> {
    #[inline(always)]
    fn decompose(method: Method, batch: &mut [Self], meanwhile: impl Meanwhile) {
        directly(method, batch, meanwhile);
    }
}

#[inline(always)]
fn directly<W: Direct>(method: Method, batch: &mut [W], meanwhile: impl Meanwhile) {
    match method {
        Method::Values => W::find_values(batch, meanwhile),
        Method::Eigen { with_vectors } => W::diagonalize(batch, meanwhile, with_vectors),
        Method::Factors | Method::Jacobi { .. } => W::factorize(batch, meanwhile),
    }
}
