//! sigmapack for engines: small-matrix SVD, 16-bit texture codecs and fixed-point normalization, as
//! compute kernels to record on your own wgpu device and as functions for your own shaders.
//!
//! A [`Kernel`] is data: its ports, where their items lie, and its shader. Bind it with the
//! `Pipelines` of `wgpu_29`, `wgpu_30` or `wgpu_31`, each behind the feature of that name. With none,
//! there are still the [`shader`] libraries and the [`manifest`].
//!
//! The `sigmapack` crate has all of this under the same names, and also runs kernels on the CPU.

#![cfg_attr(docsrs, feature(doc_cfg))]

/// The text of a file in `shaders/`.
macro_rules! shader_text {
    ($file:literal $(, $next:literal)* $(,)?) => {
        concat!(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("SHADERS"), "/", $file)),
            $("\n", shader_text!($next),)*
        )
    };
}

#[warn(missing_docs)]
pub mod codec;
mod error;
#[warn(missing_docs)]
pub mod fixed;
#[doc(hidden)]
pub mod kernel;
pub mod linalg;
#[warn(missing_docs)]
pub mod manifest;
#[warn(missing_docs)]
pub mod points;
pub mod shader;
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
#[warn(missing_docs)]
mod versions;

#[doc(hidden)]
pub use error::by_name;
pub use error::{Error, ErrorKind, Result};
#[doc(inline)]
pub use kernel::{
    Kernel,
    bounds::Bound,
    order::TensorOrder,
    signature::{Port, Scalar, Signature},
    view::{Arrangement, View},
};
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
pub use versions::*;
