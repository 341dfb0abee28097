//! The decompositions, over one number or SIMD lanes of them. `shaders/linalg.wgsl` has the same
//! steps.
//!
//! The reproducible method runs them too, and its bits are frozen. So a step that is to round in
//! another way must keep its old form where `T::IS_PINNED`.

pub(super) mod algebra;
pub(super) mod cofactors;
pub(super) mod combine;
pub(super) mod direct;
mod jacobi;
pub(super) mod method;
#[cfg(test)]
pub(super) mod noisy;
pub(super) mod quaternion;
pub(super) mod steps;
pub(super) mod transform;
