//! Arrays side by side as text, an item on each row.

use anyhow::{Result, ensure};
use sigmapack::Scalar;

use super::{Array, numbers};
use crate::read::MOST_COLUMNS;

pub struct Table {
    delimiter: char,
    scalar: Scalar,
    /// Each array's name and item shape.
    arrays: Vec<(&'static str, Vec<u64>)>,
    /// The cells so far in the current row: a lone array's batches may end anywhere.
    column: usize,
}

impl Table {
    pub fn new(delimiter: char, scalar: Scalar, arrays: &[Array]) -> Result<Self> {
        let columns: u64 = arrays.iter().map(|array| array.item.iter().product::<u64>()).sum();
        ensure!(
            columns <= MOST_COLUMNS as u64,
            "{columns} columns is past the limit of 2^20 for a table: write a .npy"
        );
        let arrays = arrays.iter().map(|array| (array.name, array.item.clone())).collect();
        Ok(Self { delimiter, scalar, arrays, column: 0 })
    }

    /// Names such as `s2`, and `u01` for row 0 and column 1.
    pub fn header(&self) -> String {
        let names = self.arrays.iter().flat_map(|(name, item)| {
            (0..item.iter().product::<u64>()).map(move |at| match item[..] {
                [] => name.to_string(),
                [_, columns] => format!("{name}{}{}", at / columns, at % columns),
                _ => format!("{name}{at}"),
            })
        });
        names.collect::<Vec<_>>().join(&self.delimiter.to_string()) + "\n"
    }

    pub fn rows(&mut self, arrays: &[&[u8]]) -> String {
        let size = self.scalar.bytes();
        let widths = self.arrays.iter().map(|(_, item)| item.iter().product::<u64>() as usize);
        let widths: Vec<_> = widths.collect();
        let row_width: usize = widths.iter().sum();
        let mut cells: Vec<_> = arrays.iter().map(|array| array.chunks(size)).collect();
        let mut text = String::new();
        while cells[0].len() > 0 {
            for (cells, &width) in cells.iter_mut().zip(&widths) {
                for cell in cells.take(width) {
                    numbers::append(&mut text, self.scalar, cell);
                    self.column = (self.column + 1) % row_width;
                    text.push(if self.column == 0 { '\n' } else { self.delimiter });
                }
            }
        }
        text
    }
}
