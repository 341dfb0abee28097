//! The memory in which a generated routine works on a block of items.

use bytemuck::{Pod, Zeroable, cast_slice_mut, zeroed_vec};

use crate::prefetch::Lookahead;

pub(crate) const PLANE_BYTES: usize = 512;

/// One number of each item of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub [u8; PLANE_BYTES]);

/// A bit for each 16 bytes of a plane. A vector is computed if its first is set.
#[derive(Clone, Copy)]
pub(crate) struct Rows(pub u32);

/// A routine, with the planes that it reads, writes, and needs in all. Its outputs follow its inputs.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub inputs: usize,
    pub outputs: usize,
    pub planes: usize,
    pub run: fn(&mut [Plane], Rows, &mut Lookahead),
}

/// A routine and its planes. It never changes an input, and lanes that hold leftovers do no harm.
pub struct Frame {
    pub(crate) entry: Entry,
    /// Two more follow the routine's own: one that padding is read into, and one of zeros.
    pub(crate) planes: Vec<Plane>,
}

impl Frame {
    pub(crate) fn new(entry: Entry) -> Self {
        Self { entry, planes: zeroed_vec(entry.planes + 2) }
    }

    /// On the items that take so many `bytes` of each plane, which is not none.
    #[inline]
    pub(crate) fn run(&mut self, bytes: usize, ahead: &mut Lookahead) {
        (self.entry.run)(&mut self.planes, Rows(u32::MAX >> (32 - bytes.div_ceil(16))), ahead);
    }

    /// The numbers of one input, or of one output.
    #[inline(always)]
    pub(crate) fn input<T: Pod>(&mut self, at: usize) -> &mut [T] {
        cast_slice_mut(&mut self.planes[at].0)
    }

    #[inline(always)]
    pub(crate) fn output<T: Pod>(&self, at: usize) -> &[T] {
        bytemuck::cast_slice(&self.planes[self.entry.inputs + at].0)
    }
}

impl Entry {
    /// For a CPU that lacks what the code for one item is compiled for.
    #[cfg(target_arch = "x86_64")]
    #[cold]
    pub fn run_on_one(self, inputs: &[f32], outputs: &mut [f32]) {
        let mut frame = Frame::new(self);
        (0..self.inputs).for_each(|at| frame.input(at)[0] = inputs[at]);
        frame.run(size_of::<f32>(), &mut Lookahead::default());
        (0..self.outputs).for_each(|at| outputs[at] = frame.output(at)[0]);
    }
}
