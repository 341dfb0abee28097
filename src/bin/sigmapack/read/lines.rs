//! The lines of a text table, less its blank ones and its comments.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::cells::{is_number, is_separator, is_spreadsheet_error, words};

const LONGEST_ROW: usize = 16 << 20;

/// Those that are kept, of the comments above the rows.
const MOST_COMMENTS: usize = 16;

/// Hands a CSV reader one line at a time, so that it is known where each of its records starts.
pub struct Lines<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    /// The last line, with LF for its end, and how much of it has been read.
    pub text: String,
    given: usize,
    number: usize,
    /// None for runs of spaces.
    pub delimiter: Option<char>,
    /// If cells may hold any text: how many a row has, and whether the first is one of those.
    pub labels: Option<(usize, bool)>,
    /// Whether the last line is a number alone.
    is_one_column: bool,
    pub record: Record,
}

/// The record that is being read, and what was passed over before it.
#[derive(Default)]
pub struct Record {
    /// Zero until it has one.
    pub first_line: usize,
    bytes: usize,
    pub is_open_at_the_end: bool,
    pub follows_a_blank: bool,
    pub comments: Vec<String>,
}

impl<R: Read> Lines<R> {
    pub fn new(file: R, delimiter: Option<char>) -> Self {
        let (source, record) = (BufReader::new(DecodeReaderBytes::new(file)), Record::default());
        let (bytes, text) = Default::default();
        Self {
            source,
            bytes,
            text,
            given: 0,
            number: 0,
            delimiter,
            labels: None,
            is_one_column: false,
            record,
        }
    }

    /// Makes [`text`](Self::text) the next line that counts. False at the end.
    pub fn advance(&mut self) -> io::Result<bool> {
        while self.next_line()? {
            // A later line of a record lies within quotes.
            if self.record.first_line == 0 {
                let (kept, comment) = self.text.split_at(self.comment_start());
                let has_cells =
                    self.delimiter == Some('\t') && comment.is_empty() && kept.contains('\t');
                if kept.trim().is_empty() && !has_cells {
                    self.record.follows_a_blank = true;
                    if let Some(comment) = comment.strip_prefix('#') {
                        self.record.comments.truncate(MOST_COMMENTS - 1);
                        self.record.comments.insert(0, comment.into());
                    }
                    continue;
                }
                self.is_one_column = kept.trim().parse::<f64>().is_ok();
                self.text.truncate(kept.len());
                self.record.first_line = self.number;
            }
            self.record.bytes += self.text.len();
            if self.record.bytes > LONGEST_ROW {
                return Err(self.refusal("a quote is not closed within the limit of 16 MiB"));
            }
            if self.delimiter.is_none()
                && self.text.contains(|c: char| c != ' ' && c.is_whitespace())
            {
                self.text = self.text.replace(char::is_whitespace, " ");
            }
            self.text.push('\n');
            return Ok(true);
        }
        self.record.is_open_at_the_end = self.record.first_line > 0;
        Ok(false)
    }

    fn next_line(&mut self) -> io::Result<bool> {
        self.number += 1;
        self.bytes.clear();
        let end = loop {
            let ready = self.source.fill_buf()?;
            let length =
                ready.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(ready.len());
            let (end, is_over) = (ready.get(length).copied(), ready.is_empty());
            self.bytes.extend_from_slice(&ready[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() || is_over || self.bytes.len() > LONGEST_ROW {
                break end;
            }
        };
        if end == Some(b'\r') && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        if self.bytes.contains(&0) {
            return Err(io::Error::other("it is no NumPy file, TIFF or text table"));
        }
        if self.bytes.len() > LONGEST_ROW {
            return Err(io::Error::other(format!(
                "line {} is longer than the limit of 16 MiB",
                self.number
            )));
        }
        self.text.clear();
        self.text.push_str(&String::from_utf8_lossy(&self.bytes));
        if !self.text.is_ascii() {
            self.text = self.text.replace('\u{2212}', "-");
        }
        Ok(end.is_some() || !self.bytes.is_empty())
    }

    fn refusal(&self, cause: &str) -> io::Error {
        io::Error::other(format!("line {}: {cause}", self.record.first_line))
    }

    /// A comment is a whole line, or follows a number and a separator.
    fn comment_start(&self) -> usize {
        let line = &self.text;
        let Some((before, comment)) = line.find('#').map(|at| line.split_at(at)) else {
            return line.len();
        };
        let cells = |text: &str| match self.delimiter {
            Some(delimiter) => text.split(delimiter).count(),
            None => words(text).count(),
        };
        let is_whole = before.trim().is_empty();
        let is_label = self.labels.is_some_and(|(width, is_first)| match is_whole {
            true => is_first && cells(line) == width && words(comment).any(is_number),
            false => cells(before) < width,
        });
        let is_quoted = before.matches('"').count() % 2 == 1;
        let follows_row =
            before.ends_with(is_separator) && words(before).any(is_number) && !is_quoted;
        let is_error = is_spreadsheet_error(comment, follows_row || self.is_one_column);
        if (follows_row || is_whole) && !is_error && !is_label { before.len() } else { line.len() }
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.text.len() {
            self.given = 0;
            if !self.advance()? {
                self.text.clear();
            }
        }
        let length = (&self.text.as_bytes()[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}
