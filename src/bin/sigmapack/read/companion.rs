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
        Self::beside_rows(path, main, None, false)
    }

    /// The same. The `rows` that it is likely to have settle whether a first row of 0, 1, 2… is a header.
    pub fn beside_rows(
        path: &Path,
        main: &Columns,
        rows: Option<u64>,
        may_be_mask: bool,
    ) -> Result<Self> {
        let input = Self::open_any(
            path,
            &Columns { columns: Vec::new(), are_points: false, is_counted: may_be_mask, ..*main },
        )?;
        let mut input = if may_be_mask { input } else { input.of_numbers()? };
        input.origin.holds_more = true;
        if let (Some(line), &[own, width]) =
            (input.doubtful_header.take(), &input.outline.shape[..])
            && Some(own) != rows
        {
            ensure!(
                Some(own - 1) == rows,
                "{}, line {line}: it could be a row of numbers, or the header that pandas writes for columns with no \
                 names. For a header, start it with #, and for numbers, give `--no-header`",
                input.name
            );
            input.seek(width)?;
            (input.position, input.outline.shape[0], input.lines) = (0, own - 1, None);
        }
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
    pub fn check_items(&self, leading: &[u64], item: &[u64], scalar_first: bool) -> Result<()> {
        self.check_shape(leading, item)?;
        let Some(header) = &self.outline.header else { return Ok(()) };
        self.named(match *item {
            [size, _] if header.names.len() as u64 > size => {
                header.check_entries([size as usize; 2])
            }
            [4] => header.check_quaternion(scalar_first),
            _ => header.check_vector(),
        })
    }

    /// Refuses a table that has the names of the `main` one in another order.
    pub fn check_order_of(&self, main: &Self) -> Result<()> {
        let both = main.outline.header.as_ref().zip(self.outline.header.as_ref());
        both.map_or(Ok(()), |(first, own)| self.named(first.check_matches(own)))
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
