//! The conformance cases, and the kernels that are timed.

pub(crate) mod length;
pub(crate) mod normalize;
pub(crate) mod normalize32;
