//! Tells whether a device, a driver or a shader computes the right thing.
//!
//! ```
//! use sigmapack::batch::Device;
//! use sigmapack::conformance::Suite;
//!
//! let report = Suite::quick().filter("svd/mat3/direct/rank1").run(&Device::select("gpu")?, |_| {});
//! assert!(report.passed(), "{report}");
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! [`check_shader`] gives the same kind of verdict on a WGSL function of your own.

#[cfg(not(target_family = "wasm"))]
mod benchmark;
#[cfg(not(target_family = "wasm"))]
mod copy;
#[cfg(test)]
mod foreign;
mod function;
mod harness;
pub(crate) mod pattern;
mod profile;
mod report;
pub(crate) mod suite;
#[cfg(not(target_family = "wasm"))]
mod supervise;
mod tally;
#[cfg(test)]
mod tests;

#[cfg(not(target_family = "wasm"))]
pub use benchmark::{Times, Timing, benchmark};
#[cfg(not(target_family = "wasm"))]
pub use harness::check_shader;
pub use harness::{Tolerance, check_shader_async};
pub use profile::Finding;
pub use report::{Outcome, Report};
pub use suite::Suite;
pub use tally::Progress;
