//! The generated steps of `shaders/points/solve.wgsl`, with a lane for each set.

use bytemuck::cast_slice;
use fearless_simd::Level;
use sigmapack_gpu::points::PointsCall;

use super::sums::{self, Sweep};
use crate::generated::{Frame, PLANE_BYTES, entry};
use crate::prefetch::Lookahead;

pub(super) const LANES: usize = PLANE_BYTES / size_of::<f64>();

/// Each takes the sums, and then from these planes a sweep and any last input.
pub(super) const SWEEP: usize = 24;
pub(super) const CENTRES: [usize; 2] = [SWEEP, SWEEP + size_of::<sums::Frame>() / 8];
pub(super) const LAST: usize = SWEEP + size_of::<Sweep>() / 8;

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The result, from the sums about two points.
    About,
    /// The sweep along a set's own axes.
    Axes,
    /// The result, from the sums in that sweep.
    Along,
}

pub(super) struct Solver(Frame);

impl Solver {
    pub fn new(step: Step, call: PointsCall, level: Level) -> Self {
        let key = 4 * (call.point.size() - 2)
            + 2 * usize::from(call.is_plane)
            + usize::from(!matches!(step, Step::Axes));
        let mut frame = Frame::new(entry!(level, double::points(key)));
        let eps = if call.point.scalar().bytes() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
        frame.input(frame.entry.inputs - 2).fill(f64::from(call.fit.scale));
        frame.input(frame.entry.inputs - 1).fill(eps);
        // The rest of a sweep about two points is the same for every set.
        for (at, &number) in (SWEEP..).zip(cast_slice::<_, f64>(&[Sweep::about([[0.0; 3]; 2])])) {
            frame.input(at).fill(number);
        }
        Self(frame)
    }

    /// As many of these numbers as it takes, each part from its own plane.
    #[inline(always)]
    pub fn give<const PARTS: usize>(&mut self, lane: usize, parts: [(usize, &[f64]); PARTS]) {
        for (first, part) in parts {
            part.iter().zip(&mut self.0.planes[first..self.0.entry.inputs - 2]).for_each(
                |(number, plane)| plane.0.as_chunks_mut().0[lane % LANES] = number.to_ne_bytes(),
            );
        }
    }

    pub fn run(&mut self, sets: usize) {
        self.0.run(sets * size_of::<f64>(), &mut Lookahead::default());
    }

    #[inline(always)]
    pub fn input<const N: usize>(&self, first: usize, lane: usize) -> [f64; N] {
        let planes = &self.0.planes[first..][..N];
        let mut numbers = [0.0; N];
        for (number, plane) in numbers.iter_mut().zip(planes) {
            *number = f64::from_ne_bytes(plane.0.as_chunks().0[lane % LANES]);
        }
        numbers
    }

    #[inline(always)]
    pub fn output<const N: usize>(&self, lane: usize) -> [f64; N] {
        self.input(self.0.entry.inputs, lane)
    }

    #[inline]
    pub fn is_clear(&self, lane: usize) -> bool {
        self.0.output::<u64>(self.0.entry.outputs - 1)[lane] != 0
    }
}
