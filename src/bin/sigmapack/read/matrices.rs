//! An array's numbers as matrices, in the precision that they are computed in.

use anyhow::{Result, ensure};
use sigmapack_arrays::ambiguity::check_symmetry;
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::messages::{Refusal, show_number};
use sigmapack_arrays::shapes::Items;

use super::Input;
use super::npy::{Number, Stored};
use sigmapack_arrays::triangle::{Triangle, symmetrize};

/// What is read of each square matrix.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// One half, or else the symmetric part, which must be nearly the whole.
    Symmetric(Option<Triangle>),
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
    fn settle<T: Float>(self, items: &mut [T], size: usize) -> Result<(), Refusal> {
        if let Self::Symmetric(triangle) = self
            && (triangle.is_some() || !check_symmetry(items, size)?)
        {
            symmetrize(items, size, triangle);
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
