//! The options of the matrix kernels.

mod call;
mod operation;
mod operations;
#[warn(missing_docs)]
mod options;
mod precision;

pub use options::{DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Rcond, Shape, Signs};
#[doc(hidden)]
pub use {
    call::{MatrixCall, Options},
    operation::{Form, Method, Operation},
    operations::OPERATIONS,
    options::SIGN_GUIDE,
    precision::Precision,
};
