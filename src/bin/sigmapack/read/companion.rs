//! An array that goes with the main input, such as its weights.

use std::path::Path;

use anyhow::{Result, ensure};
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::messages::show_shape;

use super::Input;
use crate::args::Columns;

impl Input {
    /// Opens one with all its columns. No output may replace it unasked.
    pub fn beside(path: &Path, main: &Columns) -> Result<Self> {
        let mut input = Self::open(path, &Columns { columns: Vec::new(), ..*main })?;
        input.check_header()?;
        input.origin.holds_more = true;
        Ok(input)
    }

    pub fn numbers(&self) -> u64 {
        self.outline.shape.iter().product()
    }

    /// It must have an `item` for each of the `leading`, in that shape or in a flat list, or else repeat
    /// along the first of them. Dimensions of one do not count.
    pub fn check_shape(&self, leading: &[u64], item: &[u64]) -> Result<()> {
        let squeeze = |shape: &[u64]| Vec::from_iter(shape.iter().copied().filter(|&n| n != 1));
        let (own, wanted, numbers) =
            (squeeze(&self.outline.shape), [leading, item].concat(), item.iter().product());
        let rows = [leading, &[numbers]].concat();
        let repeats = own.len() >= squeeze(item).len() && squeeze(&wanted).ends_with(&own);
        let is_flat = own == squeeze(&rows) || own == squeeze(&[leading.iter().product(), numbers]);
        ensure!(
            repeats || is_flat,
            "{} has shape {}, but must have {}",
            self.name,
            show_shape(&self.outline.shape),
            show_shape(&wanted)
        );
        Ok(())
    }

    /// As `check_shape`, for matrices or vectors, whose names must be in the order that is read.
    pub fn check_items(&self, leading: &[u64], item: &[u64]) -> Result<()> {
        self.check_shape(leading, item)?;
        let Some(header) = &self.outline.header else { return Ok(()) };
        self.named(match *item {
            [size, _] if header.names.len() as u64 > size => {
                header.check_entries([size as usize; 2])
            }
            _ => header.check_vector(),
        })
    }

    /// The next `count` numbers. After the last it starts again.
    pub fn read_in_turn<T: Float>(&mut self, count: usize) -> Result<Vec<T>> {
        let mut numbers = Vec::with_capacity(count);
        while numbers.len() < count {
            if self.position == self.numbers() {
                self.seek(0)?;
            }
            let piece =
                (count - numbers.len()).min((self.numbers() - self.position).min(1 << 16) as usize);
            for number in self.read_exactly(piece)? {
                let is_held = T::nearest(number).into().is_finite() || !number.is_finite();
                ensure!(is_held, "{} holds {number:e}, which is too large for f32", self.name);
                numbers.push(T::nearest(number));
            }
        }
        Ok(numbers)
    }
}
