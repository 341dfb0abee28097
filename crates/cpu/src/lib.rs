//! The CPU twins of sigmapack's kernels, and the [`Job`] that runs them on slices.
//!
//! Use it through the `sigmapack` crate. What that does not export may change in any release.

mod codec;
mod driver;
mod element;
mod few;
mod fitted;
#[warn(missing_docs)]
pub mod fixed;
#[warn(missing_docs)]
mod job;
pub mod lanes;
#[warn(missing_docs)]
pub mod linalg;
mod mover;
pub mod part;
mod points;
pub mod prefetch;
mod route;
mod slices;
pub mod twin;

pub use element::Element;
pub use fearless_simd::{Level, dispatch};
pub use job::Job;
pub use route::Route;

/// Fills outputs before a run that is to be checked. As an `f32` it is 3.4e38: no kernel's right answer.
pub const UNWRITTEN: u8 = 0x7f;

/// A packed twin takes a multiple of this many items. Any multiple keeps every array aligned.
pub const BLOCK: usize = 64;

/// The npm package's build, which visitors download, leaves out the twins that it does not offer.
const IS_FOR_NPM: bool = cfg!(sigmapack_npm);
