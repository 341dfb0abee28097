//! The numbers in a table's cells, with decimal points or decimal commas.

use anyhow::{Result, bail, ensure};

/// The first cell of each sort that bears on what `1,234` and `1.234` mean.
#[derive(Default)]
pub struct DecimalMarks {
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    /// Whether some comma cannot be a separator of thousands.
    comma_is_decimal: bool,
}

impl DecimalMarks {
    pub fn parse(&mut self, line: usize, cell: &str) -> Result<f64> {
        ensure!(!cell.is_empty(), "the cell is empty");
        let Ok(value) = cell.replace(',', ".").parse::<f64>() else {
            bail!("{cell:?} is not a plain number")
        };
        let has_digits = cell.contains(|c: char| c.is_ascii_digit());
        ensure!(value.is_finite() || !has_digits, "f32 cannot hold {cell}");
        let significand = cell.split(['e', 'E']).next().unwrap_or(cell);
        // Too small for f64 must not pass for zero, when too small for f32 does not.
        let has_vanished = value == 0.0 && significand.contains(|c| ('1'..='9').contains(&c));
        let value = if has_vanished { f64::MIN_POSITIVE.copysign(value) } else { value };
        if let Some((whole, fraction)) = cell.split_once(',') {
            let whole = whole.trim_start_matches(['-', '+']);
            let may_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
            self.comma_is_decimal |= !may_group || fraction.len() != 3;
            self.comma.get_or_insert_with(|| (line, cell.into()));
        } else if cell.contains('.') {
            self.point.get_or_insert_with(|| (line, cell.into()));
        }
        Ok(value)
    }

    pub fn check(&self) -> Result<()> {
        let Some((line, cell)) = &self.comma else { return Ok(()) };
        let remedy = "save it with decimal points and no separators of thousands";
        if let Some((other_line, other)) = &self.point {
            bail!("line {line} has {cell:?} and line {other_line} has {other:?}: {remedy}");
        }
        ensure!(
            self.comma_is_decimal,
            "line {line}: the comma in {cell:?} could mark decimals or thousands: {remedy}"
        );
        Ok(())
    }
}
