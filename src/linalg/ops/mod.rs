//! A file for each matrix operation, and what turns any of them into a kernel, its cases, and a
//! function of one matrix.

pub(crate) mod cases;
mod gapless;
pub(crate) mod kernel;
pub(crate) mod operation;
pub(crate) mod reproducible;
pub(crate) mod single;
#[cfg(test)]
mod tests;
mod twin;

pub(crate) mod closest_quat;
pub(crate) mod closest_rotation;
pub(crate) mod decompose;
pub(crate) mod eigh;
pub(crate) mod eigvalsh;
pub(crate) mod pinv;
pub(crate) mod polar;
pub(crate) mod rotation_derivative;
pub(crate) mod singular_values;
pub(crate) mod svd;
pub(crate) mod svd_jacobi;

/// What an operation's file is written in.
mod prelude {
    pub(super) use super::operation::{Given, Operation, Output, Results};
    pub(super) use super::reproducible::{self, Pinnable};
    pub(super) use super::single::{Matrix, Words};
    pub(super) use crate::error::Result;
    pub(super) use crate::kernel::Kernel;
    pub(super) use crate::kernel::bounds::Bound;
    pub(super) use crate::lanes::Real;
    pub(super) use crate::linalg::check::subject::Subject;
    pub(super) use crate::linalg::check::wider::Wider;
    pub(super) use crate::linalg::math::direct::Work;
    pub(super) use crate::linalg::options::{Layout, Options, Signs};
}
