//! The matrices that deserve a warning.

use anyhow::Result;
use sigmapack::internal::catalogue::Options;
use sigmapack::internal::loss::{NOT_AFFINE, SHEAR, Tally};
use sigmapack::linalg::Signs;
use sigmapack::{Job, Kernel};

use crate::read::{Float, Input, Items};
use crate::tell::warn;

/// A gap across the diagonal of this share of the largest entry is more than rounding.
const ASYMMETRY: f64 = 1e-4;

pub struct Oddities {
    items: Items,
    /// Of a pseudo-inverse.
    cut_off: Option<Options>,
    /// The index of the latest batch's first matrix, and of the next one's.
    batch: [u64; 2],
    not_finite: Tally,
    huge: Tally,
    asymmetric: Tally,
    cut: Tally,
    projective: Tally,
    sheared: Tally,
    worst_shear: f64,
}

impl Oddities {
    pub fn new(items: Items, cut_off: Option<Options>) -> Self {
        let [not_finite, huge, asymmetric, cut, projective, sheared] = Default::default();
        Self {
            items,
            cut_off,
            batch: [0; 2],
            not_finite,
            huge,
            asymmetric,
            cut,
            projective,
            sheared,
            worst_shear: 0.0,
        }
    }

    /// Takes the next matrices. An unread triangle is replaced, so that nothing in it can matter.
    pub fn inspect<T: Float>(&mut self, entries: &mut [T]) -> Result<()> {
        let Items { extent: [size, _], numbers, is_lower_only } = self.items;
        self.batch = [self.batch[1], self.batch[1] + (entries.len() / numbers) as u64];
        let is_ordinary =
            entries.iter().fold(true, |all, &entry| all & (entry.into().abs() <= T::LARGEST_ENTRY));
        if is_lower_only || !is_ordinary {
            for (index, a) in (self.batch[0]..).zip(entries.chunks_exact_mut(numbers)) {
                let gap = if is_lower_only { mirror_lower(size, a) } else { 0.0 };
                let largest = largest(a);
                self.not_finite.add(index, !largest.is_finite());
                self.huge.add(index, largest.is_finite() && largest > T::LARGEST_ENTRY);
                self.asymmetric.add(index, gap > ASYMMETRY * largest);
            }
        }
        if let Some(Options { layout, rcond, .. }) = self.cut_off {
            // The values alone would be quicker, but need not be the very ones that are cut.
            let svd = Kernel::svd(layout, Signs::NonNegative);
            let [mut u, mut s, mut vt] =
                [1, size, 1].map(|share| vec![T::zeroed(); entries.len() / share]);
            Job::new(&svd).read(entries).write(&mut u).write(&mut s).write(&mut vt).run()?;
            for (index, s) in (self.batch[0]..).zip(s.chunks_exact(size)) {
                self.cut.add(
                    index,
                    s[size - 1].into() <= rcond * s[0].into() && s[0].into().is_finite(),
                );
            }
        }
        Ok(())
    }

    /// Takes the same matrices again, with the shear that was found in each.
    pub fn inspect_transforms<T: Float>(&mut self, entries: &[T], shears: &[T]) {
        for ((index, a), &shear) in
            (self.batch[0]..).zip(entries.chunks_exact(self.items.numbers)).zip(shears)
        {
            self.projective.add(index, shear.into().is_nan() && largest(a).is_finite());
            self.sheared.add(index, shear.into() > SHEAR);
            self.worst_shear = self.worst_shear.max(shear.into());
        }
    }

    pub fn warn<T: Float>(&self, input: &Input) {
        let place = |index| input.row(index * self.items.numbers as u64, self.items.numbers);
        let huge = format!("an entry above {:e}", T::LARGEST_ENTRY);
        let lost = format!(
            "no rotation and scale can rebuild it. The `shear` output has the share that is lost, which is at most {:.1e}",
            self.worst_shear
        );
        let cut = format!(
            "its result is no inverse. If it should have one, {}lower --rcond, or use units that bring its entries nearer in size",
            if size_of::<T>() == 4 { "add --precision f64, " } else { "" }
        );
        for (tally, [one, several], what, consequence) in [
            (self.not_finite, ["holds", "hold"], "NaN or infinity", "its results are all NaN"),
            (self.huge, ["holds", "hold"], &huge, "its results may overflow, so rescale the data"),
            (self.asymmetric, ["is", "are"], "not symmetric", "only the lower triangle is read"),
            (self.cut, ["lost", "lost"], "a singular value to the cut-off", &cut),
            (self.projective, ["is", "are"], "projective or transposed", NOT_AFFINE),
            (self.sheared, ["has", "have"], "shear", &lost),
        ] {
            warn(
                tally,
                [&format!("matrix {one} {what}"), &format!("matrices {several} {what}")],
                place,
                consequence,
            );
        }
    }
}

/// As integers, magnitudes keep their order and NaN is the greatest.
fn largest<T: Float>(entries: &[T]) -> f64 {
    f64::from_bits(entries.iter().fold(0, |most, &entry| entry.into().abs().to_bits().max(most)))
}

/// Copies the lower triangle over the upper, and returns the largest change. NaN counts as infinite.
fn mirror_lower<T: Float>(size: usize, a: &mut [T]) -> f64 {
    let mut gap = 0f64;
    for (row, column) in (1..size).flat_map(|row| (0..row).map(move |column| (row, column))) {
        let (lower, upper) = (a[row * size + column], &mut a[column * size + row]);
        gap = gap.max((lower.into() - (*upper).into()).abs().min(f64::INFINITY));
        *upper = lower;
    }
    gap
}
