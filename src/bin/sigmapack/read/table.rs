//! Tables of numbers, as spreadsheets, pandas, R and `np.savetxt` write them.
//!
//! The rows start at the first line of numbers, and all are alike. The line of text above them is
//! the header, and must name their columns. Whatever else a file holds is refused.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};

use super::lines::{DELIMITERS, Line, is_number, lines, text, words};
use super::marks::DecimalMarks;
use super::npy::{Number, Stored};
use super::{Input, MOST_COLUMNS};

pub fn read(file: impl Read) -> Result<Input> {
    let text = text(file)?;
    let lines = lines(&text)?;
    let starts_with_numbers =
        |line: &&Line| words(line.text).take(2).map(is_number).min() == Some(true);
    let sample =
        lines.iter().find(starts_with_numbers).or(lines.last()).context("it holds no rows")?;
    let delimiter =
        DELIMITERS.into_iter().find(|&delimiter| sample.text.trim().contains(delimiter));

    let mut table = Table { delimiter, ..Table::default() };
    lines.into_iter().try_for_each(|line| table.add(line))?;
    table.finish()
}

#[derive(Default)]
struct Table<'a> {
    delimiter: Option<char>,
    /// The last line of text above the rows.
    header: Option<Line<'a>>,
    /// The first row of empty cells since the last other line.
    gap: Option<usize>,
    /// The columns to the left of the numbers, and whether they may hold anything.
    margin: usize,
    has_index: bool,
    columns: usize,
    /// The values as native `f64`, and the line of each row.
    bytes: Vec<u8>,
    lines: Vec<usize>,
    marks: DecimalMarks,
}

impl<'a> Table<'a> {
    fn add(&mut self, line: Line<'a>) -> Result<()> {
        let (cells, number) = (line.cells(self.delimiter), line.number);
        ensure!(
            cells.len() <= MOST_COLUMNS,
            "line {number} has more than the limit of 2^20 columns"
        );
        if cells.is_empty() {
            let is_blank = self.delimiter != Some('\t') && line.text.trim().is_empty();
            self.gap = self.gap.or((!is_blank).then_some(number));
            return Ok(());
        }
        if self.lines.is_empty() && !self.starts_the_rows(&cells) {
            return self.add_text(line).with_context(|| format!("line {number}"));
        }
        let is_under_title = self.lines.is_empty()
            && self
                .header
                .as_ref()
                .is_some_and(|h| filled(&h.cells(self.delimiter)) < filled(&cells).min(2));
        if let Some(gap) = self.gap.take().filter(|_| !is_under_title) {
            bail!("line {gap}: every cell is empty. Remove the row, or write nan in its cells");
        }
        if self.lines.is_empty() {
            self.begin(line, &cells).with_context(|| format!("line {number}"))?;
        }
        self.add_row(number, &cells).with_context(|| format!("line {number}"))
    }

    /// One number makes a row, unless spaces split it: then it may be a title, such as `2024 survey`.
    fn starts_the_rows(&self, cells: &[&str]) -> bool {
        let numbers = cells.iter().filter(|cell| is_number(cell)).count();
        // Beside an unnamed index, pandas numbers the columns.
        let is_numbered = self.header.is_none()
            && cells.len() > 2
            && is_unnamed(cells[0])
            && counts_from_zero(&cells[1..]);
        !is_numbered
            && if self.delimiter.is_some() { numbers > 0 } else { 2 * numbers > cells.len() }
    }

    fn add_text(&mut self, line: Line<'a>) -> Result<()> {
        let cells = line.cells(self.delimiter);
        if let Some((column, cell)) = (1..).zip(&cells).find(|(_, cell)| is_missing(cell)) {
            bail!("column {column}: {cell:?} is not a plain number");
        }
        if let Some(above) = &self.header {
            let width = above.cells(self.delimiter).len();
            ensure!(
                width < 2
                    || width != cells.len()
                    || filled(&cells) < 2
                    || above.number + 1 < line.number,
                "it is text, and so is the header on line {}. Start all but one with #",
                above.number
            );
        }
        (self.header, self.gap) = (Some(line), None);
        Ok(())
    }

    /// Takes the table's width from its first row, and holds the header to it.
    fn begin(&mut self, line: Line, cells: &[&str]) -> Result<()> {
        self.margin = cells.iter().take_while(|cell| cell.is_empty()).count();
        if let Some(header) = &self.header {
            note!("note: the text down to line {} is read as a header", header.number);
            let names = header.cells(self.delimiter);
            let unnamed = names.iter().take_while(|name| is_unnamed(name)).count();
            let has_row_names = line.text.starts_with('"') && !line.text.trim_end().ends_with('"');
            // Where spaces split it, a title or a name may be any number of words.
            let is_title = match self.delimiter {
                Some(_) => filled(&names) == 1,
                None => names.len() == 1 || names.len().abs_diff(cells.len()) > 1,
            };
            let index = if names.len() == cells.len() {
                ensure!(unnamed >= self.margin, "column {}: the cell is empty", unnamed + 1);
                let is_value =
                    |name: &&&str| self.delimiter.is_none() && !name.contains(char::is_alphabetic);
                if let Some(name) = names[unnamed..].iter().find(is_value) {
                    bail!("the line above it has {name:?} for a name, and may be a broken row");
                }
                unnamed
            } else if names.len() + 1 == cells.len() && has_row_names {
                1
            } else {
                let (named, values) = (names.len(), cells.len());
                let is_cut_short = named > values && line.text.trim_end().ends_with(DELIMITERS);
                ensure!(is_title || !is_cut_short, "column {}: the cell is empty", values + 1);
                ensure!(
                    is_title,
                    "it has {values} values, but the header on line {} has {named} names. If that is a title, start it with #",
                    header.number
                );
                0
            };
            if index > self.margin {
                note!(
                    "note: the first {index} column(s) have no name, and are skipped as an index"
                );
                (self.margin, self.has_index) = (index, true);
            }
        }
        if counts_from_zero(cells) {
            note!(
                "note: line {} is read as data. If it numbers the columns, start it with #",
                line.number
            );
        }
        self.columns = cells.len() - self.margin;
        Ok(())
    }

    fn add_row(&mut self, line: usize, cells: &[&str]) -> Result<()> {
        let (margin, row) = cells.split_at(self.margin.min(cells.len()));
        ensure!(
            row.len() == self.columns && (self.has_index || filled(margin) == 0),
            "it has {} values, but line {} has {}",
            filled(cells),
            self.lines[0],
            self.columns + if self.has_index { self.margin } else { 0 },
        );
        for (column, cell) in (self.margin + 1..).zip(row) {
            let value = self.marks.parse(line, cell).with_context(|| format!("column {column}"))?;
            self.bytes.extend(value.to_ne_bytes());
        }
        self.lines.push(line);
        Ok(())
    }

    fn finish(mut self) -> Result<Input> {
        self.marks.check()?;
        if self.lines.is_empty() {
            let header = self.header.as_ref().context("it holds no rows")?;
            let names = header.cells(self.delimiter);
            let is_plain =
                |name: &&str| name.chars().all(|c| c.is_alphanumeric() || " _".contains(c));
            ensure!(
                names.len() > 1 && names.iter().all(is_plain) && self.gap.is_none(),
                "line {}: it is text, and no row of numbers follows",
                header.number
            );
            note!("note: line {} is read as a header, and no rows follow", header.number);
            self.columns = names.iter().skip_while(|name| name.is_empty()).count();
        } else if let Some(gap) = self.gap {
            note!("note: the empty rows from line {gap} to the end are skipped");
        }
        let shape = vec![self.lines.len() as u64, self.columns as u64];
        let input = Input::new(shape, Stored::native(Number::Float, 8), Cursor::new(self.bytes));
        Ok(Input { lines: self.lines, told_of_rounding: true, ..input })
    }
}

fn filled(cells: &[&str]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// As pandas writes an index's name, and as it reads that back.
fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.starts_with("Unnamed: ")
}

/// What stands for a value that is missing, or is a number with a slip in it. No column is so named.
fn is_missing(cell: &str) -> bool {
    let bare = cell.trim_matches(|c: char| !c.is_alphanumeric());
    let is_marker =
        ["na", "n/a", "null", "none", "nil"].iter().any(|marker| bare.eq_ignore_ascii_case(marker));
    is_marker || (cell.starts_with('#') && cell.len() > 1) || ["-", "--", "?", "."].contains(&cell)
}

fn counts_from_zero(cells: &[&str]) -> bool {
    cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
}
