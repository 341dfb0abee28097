//! The options of the matrix kernels, whose constructors are on [`Kernel`](crate::Kernel).

// Each file of operations has the name of its WGSL, in `shaders/linalg`.

/// For operations that take nothing but a layout.
macro_rules! constructors {
    ($($(#[$doc:meta])+ $name:ident: $operation:ident,)*) => {$(
        $(#[$doc])+
        pub fn $name(layout: Layout) -> Self {
            Operation::$operation.with(Options::new(layout))
        }
    )*};
}

mod call;
mod declaration;
mod eigen;
mod gradients;
mod inverse;
mod operation;
#[warn(missing_docs)]
mod options;
mod precision;
mod rotation;
mod setting;
mod strain;
mod svd;
mod tensors;
mod transform;
mod wgsl;

pub(crate) use call::ALWAYS_CUTS;
pub use options::{DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Rcond, Shape, Side, Signs};
#[doc(hidden)]
pub use {
    call::{MatrixCall, Options},
    declaration::{Declaration, Form, Method},
    operation::Operation,
    options::SIGN_GUIDE,
    precision::Precision,
    setting::{Kind, Setting},
};
