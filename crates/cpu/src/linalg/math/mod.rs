//! The decompositions, for one matrix at a time. `shaders/linalg.wgsl` has the same steps.

pub(crate) mod algebra;
pub(crate) mod block;
pub(super) mod cofactors;
mod combine;
pub(super) mod direct;
pub(super) mod jacobi;
pub(super) mod powers;
pub(super) mod quaternion;
mod rotation;
pub(crate) mod steps;
pub(super) mod transform;
