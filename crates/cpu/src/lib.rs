//! The CPU twins of sigmapack's kernels, and the [`Job`] that runs them on slices.
//!
//! Use it through the `sigmapack` crate. What that does not export may change in any release.

mod codec;
mod directions;
mod driver;
mod element;
mod fitted;
#[warn(missing_docs)]
pub mod fixed;
mod generated;
#[warn(missing_docs)]
mod job;
#[warn(missing_docs)]
pub mod linalg;
mod mover;
mod one_by_one;
pub mod part;
mod points;
pub mod prefetch;
mod route;
mod slices;
pub mod twin;
mod unrolled;

pub use element::Element;
pub use fearless_simd::{Level, dispatch};
pub use job::Job;
pub use route::Route;

/// Fills outputs before a run that is to be checked. As an `f32` it is 3.4e38: no kernel's right answer.
pub const UNWRITTEN: u8 = 0x7f;

/// A packed twin takes a multiple of this many items. Any multiple keeps every array aligned.
pub const BLOCK: usize = 64;
