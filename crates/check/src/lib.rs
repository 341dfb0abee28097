//! What sigmapack's kernels are judged by: references, families of inputs, cases and searches.
//!
//! Use it through the `sigmapack` crate. What that does not export may change in any release.

pub mod case;
pub mod catalogue;
mod codec;
#[cfg(feature = "conformance")]
#[warn(missing_docs)]
pub mod conformance;
#[cfg(all(test, feature = "conformance"))]
mod entry_points;
mod fixed;
pub mod judge;
mod linalg;
mod points;
pub mod random;
#[cfg(feature = "report")]
pub mod report;
pub mod rounds;
#[cfg(test)]
mod tests;
pub mod trial;
#[warn(missing_docs)]
mod verdict;
#[warn(missing_docs)]
mod verify;

pub use verdict::{Failure, Measure, Verdict};
pub use verify::Verify;
