//! An array's numbers as matrices, in the precision that they are computed in.

use anyhow::{Result, ensure};
use sigmapack_files::doubts::check_symmetry;
use sigmapack_files::matrices::Float;
use sigmapack_files::shapes::Items;
use sigmapack_files::words::{Refusal, show_number};

use super::Input;
use super::npy::{Number, Stored};
use crate::args::Triangle;

/// What is read of each square matrix.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// The symmetric part, which must be nearly the whole.
    Symmetric,
    Half(Triangle),
}

impl Input {
    /// Replaces `values` with the next `count` matrices.
    pub fn read_matrices<T: Float>(
        &mut self,
        count: usize,
        items: &Items,
        part: Part,
        values: &mut Vec<T>,
    ) -> Result<()> {
        if self.stored == Stored::native(Number::Float, size_of::<T>()) {
            values.resize(count * items.numbers, T::zeroed());
            self.fill(bytemuck::cast_slice_mut(values))?;
            return Ok(part.settle(values, items.extent[0])?);
        }
        let mut exact = self.read_exactly(count * items.numbers)?;
        part.settle(&mut exact, items.extent[0])?;
        if size_of::<T>() == 4 && !self.is_single() {
            (0..)
                .zip(exact.chunks(items.numbers))
                .try_for_each(|(index, matrix)| check_single(index, matrix))?;
        }
        values.clear();
        values.extend(exact.into_iter().map(T::nearest));
        Ok(())
    }
}

impl Part {
    /// An unread triangle is replaced, so that nothing in it can matter.
    fn settle<T: Float>(self, items: &mut [T], size: usize) -> Result<(), Refusal> {
        let triangle = match self {
            Self::Half(triangle) => Some(triangle),
            Self::Symmetric if !check_symmetry(items, size)? => None,
            Self::Whole | Self::Symmetric => return Ok(()),
        };
        for a in items.chunks_exact_mut(size * size) {
            for (row, column) in (1..size).flat_map(|row| (0..row).map(move |column| (row, column)))
            {
                let (lower, upper) = (row * size + column, column * size + row);
                a[lower] = match triangle {
                    Some(Triangle::Lower) => a[lower],
                    Some(Triangle::Upper) => a[upper],
                    None => T::nearest(a[lower].into() / 2.0 + a[upper].into() / 2.0),
                };
                a[upper] = a[lower];
            }
        }
        Ok(())
    }
}

/// Refuses a matrix that `f32` cannot hold, which includes one whose every entry underflows. One such
/// entry beside larger ones is below their rounding, and passes as zero.
fn check_single(index: u64, matrix: &[f64]) -> Result<()> {
    let finite = matrix.iter().filter(|entry| entry.is_finite());
    let largest = finite.fold(0.0, |most: f64, entry| most.max(entry.abs()));
    let cause = || {
        let largest = show_number(largest);
        format!(
            "f32 cannot hold a matrix whose largest entry is {largest}: rescale the data, or compute in f64, on the CPU"
        )
    };
    ensure!(largest == 0.0 || (largest as f32).is_normal(), Refusal { index, cause: cause() });
    Ok(())
}
