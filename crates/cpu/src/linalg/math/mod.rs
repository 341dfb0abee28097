//! The decompositions, for one matrix at a time. `shaders/linalg.wgsl` has the same steps.

pub(super) mod algebra;
pub(super) mod block;
pub(super) mod cofactors;
mod combine;
pub(super) mod direct;
pub(super) mod jacobi;
pub(super) mod powers;
pub(super) mod quaternion;
mod rotation;
pub(super) mod steps;
pub(super) mod transform;
