//! Tables of numbers, as spreadsheets, pandas and `np.savetxt` write them.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;

use super::Input;
use super::npy::{Number, Stored};

/// In order of precedence: with tabs or semicolons about, a comma is a decimal mark.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// Cells that start with `#` and are no comment. Dropping their rows would lose data.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];

pub fn read(file: impl Read) -> Result<Input> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(file).read_to_end(&mut bytes)?;
    ensure!(!bytes.contains(&0), "it is neither a NumPy file nor a text table");
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\u{2212}', "-");
    let lines = (1..).zip(text.split(['\n', '\r']).map(without_comment));
    let (numbers, lines): (Vec<usize>, Vec<_>) =
        lines.filter(|(_, line)| !line.trim().is_empty()).unzip();

    let first_row = lines.iter().find(|line| starts_with_number(line)).or(lines.last());
    let first_row = first_row.context("it holds no rows")?.trim();
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| first_row.contains(delimiter));
    let content = match delimiter {
        Some(_) => lines.join("\n"),
        None => lines.iter().map(|line| words(line) + "\n").collect(),
    };
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(' ') as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(content.as_bytes());

    let mut table = Table::default();
    for record in reader.into_records() {
        let record = record?;
        let line = numbers[record.position().map_or(0, |at| at.line() as usize - 1)];
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().trim_matches('"')).collect();
        table.add(line, &cells).with_context(|| format!("line {line}"))?;
    }
    table.finish()
}

fn without_comment(line: &str) -> &str {
    let Some(at) = line.find('#') else { return line };
    let rest = &line[at..];
    // A column too narrow for its number is saved as a run of `#`.
    let overflowed =
        rest.starts_with("###") && rest.trim_start_matches('#').starts_with(DELIMITERS);
    let is_cell = overflowed || SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error));
    let is_quoted = line[..at].matches('"').count() % 2 == 1;
    if is_cell || is_quoted { line } else { &line[..at] }
}

/// Whether the line holds little but numbers, as no title or header does.
fn starts_with_number(line: &str) -> bool {
    let separator = |c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c);
    let mut cells = line.split(separator).filter(|cell| !cell.is_empty()).take(2).peekable();
    cells.peek().is_some() && cells.all(|cell| cell.parse::<f64>().is_ok())
}

fn words(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Table {
    /// The values as native `f64`.
    bytes: Vec<u8>,
    lines: Vec<usize>,
    columns: usize,
    /// The empty columns to the left of the numbers.
    margin: usize,
    /// The last header's cells.
    header: Vec<String>,
    header_line: Option<usize>,
    marks: DecimalMarks,
}

impl Table {
    fn add(&mut self, line: usize, cells: &[&str]) -> Result<()> {
        let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) else { return Ok(()) };
        let cells = &cells[..=last];
        if self.lines.is_empty() {
            if is_header(cells) {
                self.header_line = Some(line);
                self.header = cells.iter().map(|&cell| cell.into()).collect();
                return Ok(());
            }
            self.begin(line, cells)?;
        }
        let (margin, row) = cells.split_at(self.margin.min(cells.len()));
        ensure!(
            row.len() == self.columns && (self.has_index() || margin.concat().is_empty()),
            "it has {} values, but line {} has {}",
            cells.iter().filter(|cell| !cell.is_empty()).count(),
            self.lines[0],
            self.columns + usize::from(self.has_index()),
        );
        for (column, cell) in (self.margin + 1..).zip(row) {
            let value = self.marks.parse(line, cell).with_context(|| format!("column {column}"))?;
            self.bytes.extend(value.to_ne_bytes());
        }
        self.lines.push(line);
        Ok(())
    }

    /// Takes the table's width from its first row.
    fn begin(&mut self, line: usize, cells: &[&str]) -> Result<()> {
        if let Some(header) = self.header_line {
            note!("note: the text down to line {header} is read as a header");
        }
        self.margin = cells.iter().take_while(|cell| cell.is_empty()).count();
        let named = self.header.iter().skip_while(|name| name.is_empty()).count();
        if self.margin == 0 && named + 1 == cells.len() && self.header.len() == cells.len() {
            note!("note: the first column has no name, and is skipped as an index");
            self.margin = 1;
        } else {
            let blank = self.header.len() - named;
            ensure!(
                named <= cells.len() - self.margin || blank >= self.margin,
                "column {}: the cell is empty",
                blank + 1
            );
            self.header.clear();
        }
        if cells.len() > 2 && counts_from_zero(cells) {
            note!("note: line {line} is read as data. If it numbers the columns, start it with #");
        }
        self.columns = cells.len() - self.margin;
        Ok(())
    }

    /// After the first row, a header is kept only for this.
    fn has_index(&self) -> bool {
        !self.header.is_empty()
    }

    fn finish(self) -> Result<Input> {
        self.marks.check()?;
        let columns = if self.lines.is_empty() { self.header.len() } else { self.columns };
        ensure!(columns > 1 || !self.lines.is_empty(), "it holds no rows of numbers");
        let shape = vec![self.lines.len() as u64, columns as u64];
        let input = Input::new(shape, Stored::native(Number::Float, 8), Cursor::new(self.bytes));
        Ok(Input { lines: self.lines, told_of_rounding: true, ..input })
    }
}

/// A row of names, a title, or the numbered columns that pandas writes beside an index.
fn is_header(cells: &[&str]) -> bool {
    let is_name = |cell: &&str| {
        let starts_with_letter =
            cell.chars().find(|c| c.is_alphanumeric()).is_none_or(char::is_alphabetic);
        let is_missing =
            ["NA", "N/A", "null", "NULL", "None"].contains(cell) || cell.starts_with('#');
        starts_with_letter && !is_missing && cell.parse::<f64>().is_err()
    };
    let is_title = matches!(cells, [text] if text.contains(' ') && text.matches(char::is_alphabetic).count() > 3);
    is_title
        || cells.iter().all(is_name)
        || (cells.len() > 2 && cells[0].is_empty() && counts_from_zero(&cells[1..]))
}

fn counts_from_zero(cells: &[&str]) -> bool {
    cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
}

/// The first cell of each sort that bears on what `1,234` and `1.234` mean.
#[derive(Default)]
struct DecimalMarks {
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    /// Whether some comma cannot be a separator of thousands.
    comma_is_decimal: bool,
}

impl DecimalMarks {
    fn parse(&mut self, line: usize, cell: &str) -> Result<f64> {
        ensure!(!cell.is_empty(), "the cell is empty");
        let Ok(value) = cell.replace(',', ".").parse::<f64>() else {
            bail!("{cell:?} is not a plain number")
        };
        let has_digits = cell.contains(|c: char| c.is_ascii_digit());
        ensure!(value.is_finite() || !has_digits, "f32 cannot hold {cell}");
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

    fn check(&self) -> Result<()> {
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
