//! The unit of work on a CPU: a few dozen items, with each of their numbers in lanes.

use fearless_simd::prelude::*;

use super::each;
use super::prefetch::Lookahead;
use super::transpose::{from_lanes, to_lanes};

/// The items in a block. It is also the workgroup size, and any multiple of it keeps every array
/// aligned.
pub(crate) const BLOCK: usize = 64;

/// The bytes of the widest vector.
const WIDEST: usize = 64;

/// One number of each item of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Plane(pub [f32; BLOCK]);

pub(crate) struct Block<'a, 'b> {
    pub memory: Memory<'a, 'b>,
    /// The items that matter. The other lanes hold leftovers.
    pub count: usize,
    /// For the twin to call on as it works.
    pub ahead: &'a Lookahead,
}

/// The two forms in which the driver offers a block. A twin is compiled for each, as [`Ports`].
pub(crate) enum Memory<'a, 'b> {
    Planes(Planes<'a>),
    Tight(Tight<'a, 'b>),
}

/// Gives a twin its one input, and takes its outputs in order. Matrices are column-major.
pub(crate) trait Ports {
    /// Promises that the outputs have this many numbers in all, which may save bounds checks.
    #[inline(always)]
    fn expect(&mut self, _numbers: usize) {}

    /// The input's `K` numbers, which are a matrix of `size` columns.
    fn load<S: Simd, const K: usize>(&self, simd: S, vector: usize, size: usize) -> [S::f32s; K];

    /// To an output, which is a vector if `size` is 1. `before` counts those before it, and their numbers.
    fn store<S: Simd, const K: usize>(
        &mut self,
        vector: usize,
        before: [usize; 2],
        size: usize,
        numbers: [S::f32s; K],
    );
}

/// Any view, once the driver has moved it. The planes of one port follow those of the last.
pub(crate) struct Planes<'a> {
    pub inputs: &'a [Plane],
    pub outputs: &'a mut [Plane],
}

/// Arrays with no gaps. They are transposed on the way, which is a tenth quicker than planes.
pub(crate) struct Tight<'a, 'b> {
    pub input: &'a [u8],
    pub outputs: &'a mut [&'b mut [u8]],
    /// The block's first item.
    pub first: usize,
    pub is_row_major: bool,
}

impl Ports for Planes<'_> {
    #[inline(always)]
    fn expect(&mut self, numbers: usize) {
        self.outputs = &mut std::mem::take(&mut self.outputs)[..numbers];
    }

    #[inline(always)]
    fn load<S: Simd, const K: usize>(&self, simd: S, vector: usize, _: usize) -> [S::f32s; K] {
        let planes = &self.inputs[..K];
        each!(i in K => planes[i].load(simd, vector))
    }

    #[inline(always)]
    fn store<S: Simd, const K: usize>(
        &mut self,
        vector: usize,
        before: [usize; 2],
        _: usize,
        numbers: [S::f32s; K],
    ) {
        for (plane, lanes) in self.outputs[before[1]..][..K].iter_mut().zip(numbers) {
            plane.store::<S>(vector, lanes);
        }
    }
}

impl Tight<'_, '_> {
    #[inline(always)]
    fn reorder<T: Copy, const K: usize>(&self, size: usize, numbers: [T; K]) -> [T; K] {
        if self.is_row_major && size > 1 {
            each!(i in K => numbers[i % size * size + i / size])
        } else {
            numbers
        }
    }
}

impl Ports for Tight<'_, '_> {
    #[inline(always)]
    fn load<S: Simd, const K: usize>(&self, simd: S, vector: usize, size: usize) -> [S::f32s; K] {
        let (width, mut spare) = (S::u8s::LEN, None);
        let rest = &self.input[(4 * self.first + vector * width) * K..];
        let bytes = match rest.get(..K * width) {
            Some(bytes) => bytes,
            None => &spare.insert(padded::<K>(rest)).as_flattened()[..K * width],
        };
        let memory =
            each!(i in K => S::u8s::from_slice(simd, &bytes[i * width..][..width]).bitcast());
        self.reorder(size, to_lanes::<S, K>(memory))
    }

    #[inline(always)]
    fn store<S: Simd, const K: usize>(
        &mut self,
        vector: usize,
        before: [usize; 2],
        size: usize,
        numbers: [S::f32s; K],
    ) {
        let (width, memory) = (S::u8s::LEN, from_lanes::<S, K>(self.reorder(size, numbers)));
        let (rest, mut spare) = (&mut self.outputs[before[0]][(4 * self.first + vector * width) * K..], None);
        let bytes = match rest.get_mut(..K * width) {
            Some(bytes) => bytes,
            None => &mut spare.insert([[0; WIDEST]; K]).as_flattened_mut()[..K * width],
        };
        for i in 0..K {
            memory[i].to_bytes().store_slice(&mut bytes[i * width..][..width]);
        }
        if let Some(spare) = &spare {
            rest.copy_from_slice(&spare.as_flattened()[..rest.len()]);
        }
    }
}

/// The last items of an array, which do not fill a vector, and then zeros.
#[cold]
fn padded<const K: usize>(rest: &[u8]) -> [[u8; WIDEST]; K] {
    let mut bytes = [[0; WIDEST]; K];
    bytes.as_flattened_mut()[..rest.len()].copy_from_slice(rest);
    bytes
}

impl Plane {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, vector: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[vector * S::f32s::LEN % BLOCK..][..S::f32s::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: usize, lanes: S::f32s) {
        lanes.store_slice(&mut self.0[vector * S::f32s::LEN % BLOCK..][..S::f32s::LEN]);
    }
}
