//! An array's numbers as matrices, in the precision that they are computed in.

use anyhow::{Result, ensure};

use super::Input;
use super::npy::{Number, Stored};

/// A file's matrices.
#[derive(Clone, Copy)]
pub struct Items {
    /// Rows and columns.
    pub extent: [usize; 2],
    /// Those that are stored of each.
    pub numbers: usize,
    pub is_lower_only: bool,
}

pub trait Float: bytemuck::Pod + Into<f64> {
    /// The largest entry for which every result is sure to be finite.
    const LARGEST_ENTRY: f64;

    /// Replaces `values` with the next `count` matrices.
    fn read(input: &mut Input, count: usize, items: Items, values: &mut Vec<Self>) -> Result<()>;
}

impl Float for f64 {
    const LARGEST_ENTRY: f64 = 1e300;

    fn read(input: &mut Input, count: usize, items: Items, values: &mut Vec<f64>) -> Result<()> {
        if input.stored != Stored::native(Number::Float, 8) {
            return input.read_exactly(count * items.numbers).map(|exact| *values = exact);
        }
        values.resize(count * items.numbers, 0.0);
        input.fill(bytemuck::cast_slice_mut(values))
    }
}

impl Float for f32 {
    const LARGEST_ENTRY: f64 = 1e37;

    /// It refuses matrices that `f32` cannot hold, which include one whose every entry underflows.
    /// One such entry beside larger ones is below their rounding, and passes as zero.
    fn read(input: &mut Input, count: usize, items: Items, values: &mut Vec<f32>) -> Result<()> {
        let Items { extent: [size, _], numbers, is_lower_only } = items;
        if input.is_f32() {
            return input.read_f32(count * numbers, values);
        }
        let (start, exact) = (input.position, input.read_exactly(count * numbers)?);
        values.clear();
        values.extend(exact.iter().map(|&value| value as f32));
        let read: Vec<_> =
            (0..numbers).filter(|at| !is_lower_only || at % size <= at / size).collect();
        for (at, matrix) in (start..).step_by(numbers).zip(exact.chunks(numbers)) {
            let finite = read.iter().map(|&entry| matrix[entry]).filter(|entry| entry.is_finite());
            let largest = finite.fold(0.0, |most: f64, entry| most.max(entry.abs()));
            input
                .check_magnitude(largest, at, numbers)
                .map_err(|cause| anyhow::anyhow!("{cause}, or add --precision f64"))?;
            ensure!(
                largest == 0.0 || largest >= f32::MIN_POSITIVE.into() || input.stored.size < 8,
                "{}: f32 cannot hold a matrix whose every entry is below 1.2e-38, so rescale the data, or add --precision f64",
                input.place(at, numbers)
            );
        }
        let rounded =
            || exact.iter().zip(&*values).any(|(&wide, &narrow)| wide != f64::from(narrow));
        let is_f64 = !input.is_integer() && input.stored.size == 8;
        if !input.told_of_rounding && (is_f64 || (input.is_integer() && rounded())) {
            input.told_of_rounding = true;
            note!(
                "note: {} holds {}, which is computed in f32 unless you add --precision f64",
                input.name,
                input.stored
            );
        }
        Ok(())
    }
}
