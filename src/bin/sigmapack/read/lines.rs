//! The lines of a text table, less its comments, and their cells.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;

const LONGEST_LINE: usize = 16 << 20;

/// In order of precedence: with tabs or semicolons about, a comma is a decimal mark.
pub const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The text, with LF for each line's end. It stops early, inside a line that is too long.
pub fn text(file: impl Read) -> Result<String> {
    let (mut reader, mut bytes) = (DecodeReaderBytes::new(file), Vec::new());
    loop {
        let read = reader.by_ref().take(LONGEST_LINE as u64 + 1).read_to_end(&mut bytes)?;
        let piece = &bytes[bytes.len() - read..];
        ensure!(!piece.contains(&0), "it is neither a NumPy file nor a text table");
        if read <= LONGEST_LINE || !(piece.contains(&b'\n') || piece.contains(&b'\r')) {
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            return Ok(text.replace('\r', "\n").replace('\u{2212}', "-"));
        }
    }
}

/// Each line that holds more than spaces and a comment. A quoted cell may span lines.
pub fn lines(text: &str) -> Result<Vec<Line<'_>>> {
    let (mut lines, mut open, mut start) = (Vec::new(), None, 0);
    for (number, line) in (1..).zip(text.split('\n')) {
        ensure!(line.len() <= LONGEST_LINE, "line {number} is longer than the limit of 16 MiB");
        let is_one_column =
            lines.last().is_some_and(|above: &Line| above.text.trim().parse::<f64>().is_ok());
        let kept = if open.is_some() { line } else { without_comment(line, is_one_column) };
        let (first, from) = open.unwrap_or((number, start));
        open = ends_in_quote(open.is_some(), kept).then_some((first, from));
        let is_blank = kept.trim().is_empty() && (kept != line || !kept.contains('\t'));
        if open.is_none() && !is_blank {
            lines.push(Line { number: first, text: &text[from..start + kept.len()] });
        }
        start += line.len() + 1;
    }
    if let Some((number, _)) = open {
        bail!("line {number}: a quote is never closed");
    }
    Ok(lines)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || DELIMITERS.contains(&c)
}

/// The pieces between delimiters, spaces and quotes of any kind.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || c == '"').filter(|word| !word.is_empty())
}

pub fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok()
}

/// A comment is a whole line, or follows a number and a separator.
fn without_comment(line: &str, is_one_column: bool) -> &str {
    let Some((before, comment)) = line.find('#').map(|at| line.split_at(at)) else { return line };
    let follows_row = before.ends_with(is_separator)
        && words(before).any(is_number)
        && !ends_in_quote(false, before);
    let is_comment = (follows_row || before.trim().is_empty())
        && !is_spreadsheet_error(comment, follows_row || is_one_column);
    if is_comment { before } else { line }
}

/// Spreadsheets spell their errors in many languages: `#N/A`, `#WERT!`, `#NV`, and `###` for a
/// number too wide. Taking one for a comment would drop its row. If it cannot `stand_alone`, a
/// line of `#` is a rule.
fn is_spreadsheet_error(text: &str, stand_alone: bool) -> bool {
    let (name, rest) = text[1..].split_at(text[1..].find(is_separator).unwrap_or(text.len() - 1));
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || "¡¿".contains(c));
    let is_shouted = is_word && name.len() > 1 && !name.contains(char::is_lowercase);
    let is_overflow = match name {
        "" => rest.starts_with([',', ';', '|']) && words(rest).next().is_some(),
        _ => name.chars().all(|c| c == '#') && (stand_alone || words(rest).next().is_some()),
    };
    let among_values =
        words(rest).all(|word| is_number(word) || (word.starts_with('#') && word.len() > 1));
    (is_word && name.contains(['/', '!', '?'])) || ((is_shouted || is_overflow) && among_values)
}

/// A quote opens only at the start of a cell, or as the second of a pair.
fn ends_in_quote(starts_in_one: bool, text: &str) -> bool {
    let opens =
        |at: usize| text[..at].chars().next_back().is_none_or(|c| c == '"' || is_separator(c));
    text.match_indices('"').fold(starts_in_one, |is_open, (at, _)| !is_open && opens(at))
}

impl<'a> Line<'a> {
    /// With no delimiter, runs of spaces split it. Empty cells at its end are dropped.
    pub fn cells(self, delimiter: Option<char>) -> Vec<&'a str> {
        let mut is_quoted = false;
        let pieces = self.text.split(|c: char| {
            is_quoted ^= c == '"';
            !is_quoted && delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter)
        });
        let pieces = pieces.filter(|piece| delimiter.is_some() || !piece.is_empty());
        let mut cells: Vec<_> = pieces.map(|piece| piece.trim().trim_matches('"').trim()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}
