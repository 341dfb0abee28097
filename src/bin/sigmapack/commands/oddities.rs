//! The matrices that deserve a warning.

use anyhow::Result;
use sigmapack::linalg::{Layout, Signs};
use sigmapack::loss::Tally;
use sigmapack::{Job, Kernel};

use crate::read::{Input, Matrices};
use crate::run::warn;

/// The largest entry for which every result is sure to be finite.
const LARGEST_ENTRY: f32 = 1e37;

/// A gap across the diagonal of this share of the largest entry is more than rounding.
const ASYMMETRY: f32 = 1e-4;

pub struct Oddities {
    form: Matrices,
    layout: Layout,
    /// Of a pseudo-inverse.
    rcond: Option<f32>,
    seen: u64,
    not_finite: Tally,
    huge: Tally,
    asymmetric: Tally,
    cut: Tally,
}

impl Oddities {
    pub fn new(form: Matrices, layout: Layout, rcond: Option<f32>) -> Self {
        let [not_finite, huge, asymmetric, cut] = Default::default();
        Self { form, layout, rcond, seen: 0, not_finite, huge, asymmetric, cut }
    }

    /// Takes the next matrices. An unread triangle is replaced, so that nothing in it can matter.
    pub fn inspect(&mut self, entries: &mut [f32]) -> Result<()> {
        let size = self.form.size;
        if self.form.is_lower_only || largest(entries) > LARGEST_ENTRY || largest(entries).is_nan()
        {
            for (index, a) in (self.seen..).zip(entries.chunks_exact_mut(size * size)) {
                let gap = if self.form.is_lower_only { mirror_lower(size, a) } else { 0.0 };
                let largest = largest(a);
                self.not_finite.add(index, !largest.is_finite());
                self.huge.add(index, largest.is_finite() && largest > LARGEST_ENTRY);
                self.asymmetric.add(index, gap > ASYMMETRY * largest);
            }
        }
        if let Some(rcond) = self.rcond {
            // The values alone would be quicker, but need not be the very ones that are cut.
            let svd = Kernel::svd(self.layout, Signs::NonNegative);
            let [mut u, mut s, mut vt] =
                [1, size, 1].map(|share| vec![0f32; entries.len() / share]);
            Job::new(&svd).read(entries).write(&mut u).write(&mut s).write(&mut vt).run()?;
            for (index, s) in (self.seen..).zip(s.chunks_exact(size)) {
                self.cut.add(index, s[size - 1] <= rcond * s[0] && s[0].is_finite());
            }
        }
        self.seen += (entries.len() / (size * size)) as u64;
        Ok(())
    }

    pub fn warn(&self, input: &Input) {
        let entries = self.form.size.pow(2);
        let place = |index| input.row(index * entries as u64, entries);
        for (tally, what, consequence) in [
            (
                self.not_finite,
                ["matrix holds NaN or infinity", "matrices hold NaN or infinity"],
                "its results are all NaN",
            ),
            (
                self.huge,
                ["matrix holds an entry above 1e37", "matrices hold an entry above 1e37"],
                "its results may overflow, so rescale the data",
            ),
            (
                self.asymmetric,
                ["matrix is not symmetric", "matrices are not symmetric"],
                "only the lower triangle is read",
            ),
            (
                self.cut,
                [
                    "matrix lost a singular value to the cut-off",
                    "matrices lost a singular value to the cut-off",
                ],
                "its result is no inverse. If it should have one, lower --rcond, or use units that bring its entries nearer in size",
            ),
        ] {
            warn(tally, what, place, consequence);
        }
    }
}

/// As integers, magnitudes keep their order and NaN is the greatest.
fn largest(entries: &[f32]) -> f32 {
    f32::from_bits(entries.iter().fold(0, |most, entry| entry.abs().to_bits().max(most)))
}

/// Copies the lower triangle over the upper, and returns the largest change. NaN counts as infinite.
fn mirror_lower(size: usize, a: &mut [f32]) -> f32 {
    let mut gap = 0f32;
    for (row, column) in (1..size).flat_map(|row| (0..row).map(move |column| (row, column))) {
        let (lower, upper) = (a[row * size + column], &mut a[column * size + row]);
        gap = gap.max((lower - *upper).abs().min(f32::INFINITY));
        *upper = lower;
    }
    gap
}
