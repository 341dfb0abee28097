//! A text table's rows as cells. The `csv` crate splits them, once the delimiter is known.

use std::fs::File;
use std::io::Seek;

use anyhow::{Result, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::MOST_COLUMNS;
use super::cells::{DELIMITERS, is_number, words};
use super::lines::{Lines, Record};

/// The lines in which a row of numbers is looked for, to tell the delimiter.
const MOST_SAMPLES: usize = 1000;

pub struct Records {
    reader: Reader<Lines<File>>,
    cells: StringRecord,
}

#[derive(Default)]
pub struct Row<'a> {
    pub line: usize,
    /// Less any empty ones at its end, which `width` counts.
    pub cells: Vec<&'a str>,
    pub width: usize,
    /// Its last line.
    pub text: &'a str,
    pub follows_a_blank: bool,
    /// Those just above it, nearest first.
    pub comments: &'a [String],
}

impl Records {
    /// `names` are some that the header is expected to have.
    pub fn new(mut file: File, names: &[String]) -> Result<Self> {
        let delimiter = find_delimiter(&file, names)?;
        file.rewind()?;
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter.unwrap_or(' ') as u8).has_headers(false).flexible(true);
        Ok(Self {
            reader: builder.from_reader(Lines::new(file, delimiter)),
            cells: StringRecord::new(),
        })
    }

    pub fn delimiter(&self) -> Option<char> {
        self.reader.get_ref().delimiter
    }

    /// From now on a `#` may be part of any cell of a row of this `width`, and may start the first.
    pub fn allow_labels(&mut self, width: usize, in_the_first: bool) {
        self.reader.get_mut().labels = Some((width, in_the_first));
    }

    pub fn next(&mut self) -> Result<Option<Row<'_>>> {
        self.reader.get_mut().record = Record::default();
        if !self.reader.read_record(&mut self.cells)? {
            return Ok(None);
        }
        let Lines { record, text, delimiter, .. } = self.reader.get_ref();
        let line = record.first_line;
        ensure!(!record.is_open_at_the_end, "line {line}: a quote is never closed");
        let pieces = self.cells.iter().filter(|piece| delimiter.is_some() || !piece.is_empty());
        // A quote after a space is not CSV's, but people type it.
        let pieces = pieces.map(|piece| piece.trim().trim_matches('"').trim());
        let mut cells = Vec::from_iter(pieces.take(MOST_COLUMNS + 2));
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        ensure!(
            cells.len() <= MOST_COLUMNS && width <= MOST_COLUMNS + 1,
            "line {line} has more than the limit of 2^20 columns"
        );
        Ok(Some(Row {
            line,
            cells,
            width,
            text,
            follows_a_blank: record.follows_a_blank,
            comments: &record.comments,
        }))
    }
}

/// That of the line with these `names`, or else of the first that starts with numbers.
fn find_delimiter(file: &File, names: &[String]) -> Result<Option<char>> {
    let (mut lines, mut delimiter) = (Lines::new(file, Some('\t')), None);
    for _ in 0..MOST_SAMPLES {
        lines.record = Record::default();
        if !lines.advance()? {
            break;
        }
        let unquoted = String::from_iter(lines.text.trim().split('"').step_by(2));
        if lines.text.trim().is_empty() {
            continue;
        }
        delimiter = DELIMITERS.into_iter().find(|&delimiter| unquoted.contains(delimiter));
        let has = |name: &String| words(&lines.text).any(|word| word.eq_ignore_ascii_case(name));
        let is_header = names.len() > 1 && delimiter.is_some() && names.iter().all(has);
        if is_header || words(&lines.text).take(2).map(is_number).min() == Some(true) {
            break;
        }
    }
    Ok(delimiter)
}
