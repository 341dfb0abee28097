//! The conformance cases, and the kernels that are timed.

pub(crate) mod fitted;
pub(crate) mod formats;
