//! Compute kernels you can trust: small-matrix SVD, 16-bit texture codecs and fixed-point
//! normalization. Each exists as a WGSL shader, a SIMD twin for the CPU, and a slow reference
//! that judges both.
//!
//! | you have | use | feature |
//! |---|---|---|
//! | one item | [`linalg`], [`codec`], [`fixed`] | |
//! | slices, on the CPU | a [`Kernel`] and a [`Job`] | |
//! | matrices inside structs | a [`View`] of each port | |
//! | slices, on any device | `batch::Device` | `batch` |
//! | your own wgpu device and buffers | `wgpu_31::Pipelines` | `wgpu-29`, `wgpu-30`, `wgpu-31` |
//! | your own shader | [`shader::Library`] | `translate` for GLSL, HLSL, MSL |
//! | a device or shader to test | `conformance` | `conformance` |
//!
//! Matrices are column-major, as in glam and WGSL, unless a layout says otherwise.

// The command's build finds dead code. Any smaller one leaves some layer's support unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// Each module imports only from those before it, and from the shader libraries' text.
mod error;

mod random;

mod lanes;

mod kernel;

pub mod codec;
pub mod fixed;
pub mod linalg;

mod catalogue;

mod cpu;

pub mod shader;

#[cfg(feature = "raster")]
mod files;
#[cfg(feature = "raster")]
mod raster;

#[cfg(feature = "batch")]
pub mod batch;
#[cfg(wgpu)]
mod versions;

#[cfg(feature = "conformance")]
pub mod conformance;

#[cfg(feature = "report")]
mod report;

#[doc(hidden)]
pub mod internal;

#[cfg(test)]
mod tests;

pub use cpu::job::Job;
pub use cpu::verdict::{Failure, Measure, Verdict};
pub use error::{Error, ErrorKind, Result};
pub use kernel::Kernel;
pub use kernel::bounds::Bounds;
pub use kernel::order::TensorOrder;
pub use kernel::signature::{Port, Scalar, Signature};
pub use kernel::view::{Arrangement, View};
#[cfg(wgpu)]
pub use versions::*;

/// The manual's code runs with the documentation tests.
#[cfg(all(doctest, feature = "conformance"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/engines.md")]
#[doc = include_str!("../docs/conformance.md")]
#[doc = include_str!("../docs/fixed-point.md")]
#[doc = include_str!("../docs/transforms.md")]
#[doc = include_str!("../docs/reproducibility.md")]
mod manual {}
