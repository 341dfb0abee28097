//! The headless layer: runs a [`Job`](sigmapack_cpu::Job) of any length on the CPU or on any adapter.
//!
//! Use it through the `sigmapack` crate. What that does not export may change in any release.

#[warn(missing_docs)]
mod adapter;
#[cfg(not(target_family = "wasm"))]
mod auto;
#[warn(missing_docs)]
mod device;
pub mod executor;
#[warn(missing_docs)]
mod info;
mod versions;

pub use adapter::Adapter;
pub use device::Device;
pub use info::{Info, Kind};
pub use versions::*;
