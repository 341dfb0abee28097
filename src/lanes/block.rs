//! The unit of work on a CPU: a few dozen items, with each of their numbers in lanes.

use fearless_simd::prelude::*;

use super::prefetch::Lookahead;

/// The items in a block. It is also the workgroup size, and any multiple of it keeps every array
/// aligned.
pub(crate) const BLOCK: usize = 64;

/// One number of each item of a block. It takes two in a row to hold `f64`s.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub [f32; BLOCK]);

/// The planes of one port follow those of the last. Matrices are column-major.
pub(crate) struct Block<'a> {
    pub inputs: &'a [Plane],
    pub outputs: &'a mut [Plane],
    /// The items that matter. The other lanes hold leftovers.
    pub count: usize,
    /// For the twin to call on as it works.
    pub ahead: &'a Lookahead,
}

impl Plane {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, vector: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[vector * S::f32s::LEN % BLOCK..][..S::f32s::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: usize, lanes: S::f32s) {
        lanes.store_slice(&mut self.0[vector * S::f32s::LEN % BLOCK..][..S::f32s::LEN]);
    }
}
