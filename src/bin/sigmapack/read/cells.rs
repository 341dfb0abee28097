//! What a table's cell holds: a number, with a decimal point or a decimal comma, or something else.

use anyhow::{Result, bail, ensure};

/// In order of precedence: with tabs or semicolons about, a comma is a decimal mark.
pub const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || DELIMITERS.contains(&c)
}

/// The pieces between delimiters, spaces and quotes of any kind.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || c == '"').filter(|word| !word.is_empty())
}

pub fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok()
}

/// Spreadsheets spell their errors in many languages: `#N/A`, `#WERT!`, `#NV`, and `###` for a
/// number too wide. Taking one for a comment would drop its row. If it cannot `stand_alone`, a
/// line of `#` is a rule.
pub fn is_spreadsheet_error(text: &str, stand_alone: bool) -> bool {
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

/// What stands for a value that is missing, or is a number with a slip in it. No column is so named.
pub fn is_missing(cell: &str) -> bool {
    let bare = cell.trim_matches(|c: char| !c.is_alphanumeric());
    let is_marker =
        ["na", "n/a", "null", "none", "nil"].iter().any(|marker| bare.eq_ignore_ascii_case(marker));
    is_marker || (cell.starts_with('#') && cell.len() > 1) || ["-", "--", "?", "."].contains(&cell)
}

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
        let Ok(value) = cell.parse().or_else(|_| cell.replace(',', ".").parse::<f64>()) else {
            bail!("{cell:?} is not a plain number")
        };
        let significand = || cell.split(['e', 'E']).next().unwrap_or(cell);
        let has_vanished = value == 0.0 && significand().contains(|c| ('1'..='9').contains(&c));
        let has_overflowed = value.is_infinite() && cell.contains(|c: char| c.is_ascii_digit());
        ensure!(!has_vanished && !has_overflowed, "f64 cannot hold {cell}: rescale the data");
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
