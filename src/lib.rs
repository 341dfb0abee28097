//! Compute kernels you can trust: small-matrix SVD, 16-bit texture codecs and fixed-point
//! normalization. Each exists as a WGSL shader, a SIMD twin for the CPU, and a slow reference
//! that judges both.
//!
//! | you have | use | feature |
//! |---|---|---|
//! | one item | [`linalg`], [`codec`], [`fixed`] | |
//! | slices, on the CPU | a [`Kernel`] and a [`Job`] | |
//! | slices, on any device | `batch::Device` | `batch` |
//! | your own wgpu device and buffers | `wgpu_31::Pipelines` | `wgpu-29`, `wgpu-30`, `wgpu-31` |
//! | your own shader | [`shader::Library`] | `translate` for GLSL, HLSL, MSL |
//! | a device or shader to test | `conformance` | `conformance` |
//!
//! Matrices are column-major, as in glam and WGSL, unless a layout says otherwise.

#[cfg(feature = "batch")]
pub mod batch;
#[cfg(any(test, feature = "conformance"))]
mod case;
pub mod codec;
#[cfg(feature = "conformance")]
pub mod conformance;
mod error;
pub mod fixed;
mod job;
mod kernel;
mod lanes;
pub mod linalg;
#[cfg(any(test, feature = "conformance"))]
mod random;
#[cfg(any(test, feature = "batch"))]
mod route;
pub mod shader;
#[cfg(test)]
mod tests;
mod verdict;
#[cfg(wgpu)]
mod versions;

pub use error::{Error, ErrorKind, Result};
pub use job::Job;
pub use kernel::Kernel;
pub use verdict::{Bounds, Failure, Measure, Verdict};
#[cfg(wgpu)]
pub use versions::*;

/// The manual's code runs with the documentation tests.
#[cfg(all(doctest, feature = "conformance"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/engines.md")]
#[doc = include_str!("../docs/conformance.md")]
#[doc = include_str!("../docs/fixed-point.md")]
mod manual {}
