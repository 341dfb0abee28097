//! The options of the matrix kernels.

/// For operations that take nothing but a layout.
macro_rules! constructors {
    ($($(#[$doc:meta])+ $name:ident)*) => {$(
        $(#[$doc])+
        pub fn $name(layout: Layout) -> Self {
            Self::usual(stringify!($name), layout, Signs::Signed)
        }
    )*};
}

mod call;
mod decompositions;
mod gradients;
mod operation;
#[warn(missing_docs)]
mod options;
mod precision;
mod tensors;

pub(crate) use call::ALWAYS_CUTS;
pub use options::{DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Rcond, Shape, Side, Signs};
#[doc(hidden)]
pub use {
    call::{MatrixCall, Options},
    operation::{Form, Method, Operation, Takes, operations},
    options::SIGN_GUIDE,
    precision::Precision,
};
