//! Tables of numbers, as spreadsheets, pandas, R and `np.savetxt` write them.
//!
//! The rows start at the first line of numbers, and all are alike. The line of text above them is
//! the header, and must name their columns. Whatever else a file holds is refused. The numbers wait
//! in a nameless file, so a table may be of any length.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use sigmapack_arrays::header::Header;
use sigmapack_arrays::messages::counted;

use super::cells::{DELIMITERS, DecimalMarks, is_missing, is_number, is_separator};
use super::npy::{Number, Stored};
use super::records::{Records, Row};
use super::{Columns, Input, Spool};

const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

pub fn read(file: File, choice: &Columns) -> Result<Input> {
    let mut records = Records::new(file, &choice.columns)?;
    let mut preamble = Preamble { choice, delimiter: records.delimiter(), header: None, gap: None };
    let mut body = loop {
        let Some(row) = records.next()? else { return preamble.alone() };
        let line = row.line;
        if let Some(mut body) = preamble.add(&row)? {
            body.add(&row)?;
            break body;
        }
        if let Some(header) =
            preamble.header.as_ref().filter(|h| h.line == line && h.has_the_chosen)
        {
            let first = Header::find(&choice.columns, Some(&header.names), header.names.len())?;
            records.allow_labels(header.names.len(), !first.contains(&0));
        }
    };
    while let Some(row) = records.next()? {
        body.add(&row)?;
    }
    body.finish()
}

/// What lies above the rows.
struct Preamble<'a> {
    choice: &'a Columns,
    delimiter: Option<char>,
    /// The last line of text.
    header: Option<Text>,
    /// The first row of empty cells since then.
    gap: Option<usize>,
}

struct Text {
    line: usize,
    names: Vec<String>,
    /// Whether it names the columns that the user chose.
    has_the_chosen: bool,
}

impl Preamble<'_> {
    /// Gives the body, if this is its first row.
    fn add(&mut self, row: &Row<'_>) -> Result<Option<Body>> {
        let at_the_line = || format!("line {}", row.line);
        if row.cells.is_empty() {
            self.gap = self.gap.or(Some(row.line));
            return Ok(None);
        }
        if !self.starts_the_rows(&row.cells) {
            return self.add_text(row).map(|()| None).with_context(at_the_line);
        }
        let is_under_title =
            self.header.as_ref().is_some_and(|h| filled(&h.names) < filled(&row.cells).min(2));
        if let Some(gap) = self.gap.filter(|_| !is_under_title) {
            bail!(empty_row(gap));
        }
        let (names, margin, has_index) = self.names(row).with_context(at_the_line)?;
        self.begin(row, names, margin, has_index).map(Some)
    }

    /// One number makes a row, unless spaces split it: then it may be a title, such as `2024 survey`.
    fn starts_the_rows(&self, cells: &[&str]) -> bool {
        let numbers = cells.iter().filter(|cell| is_number(cell)).count();
        // Beside an unnamed index, pandas numbers the columns.
        let is_numbered = self.header.is_none()
            && (cells.len() > 2 || (cells.len() == 2 && self.choice.is_counted))
            && is_unnamed(cells[0])
            && counts_from_zero(&cells[1..]);
        match &self.header {
            Some(header) if header.has_the_chosen => true,
            _ if is_numbered || self.has_the_chosen(cells) => false,
            _ if self.delimiter.is_some() => numbers > 0,
            _ => {
                2 * numbers > cells.len()
                    || numbers >= self.choice.columns.len().max(2)
                        && !self.choice.columns.is_empty()
            }
        }
    }

    /// Numbers that could be places among the cells name none of them, unless all the cells count so.
    fn has_the_chosen(&self, cells: &[&str]) -> bool {
        let Columns { columns, no_header, .. } = self.choice;
        let is_there = |name: &String| cells.iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
        let is_place = |name: &String| name.trim().parse().is_ok_and(|at: usize| at < cells.len());
        let are_names = !columns.iter().all(is_place) || counts_from_zero(cells);
        !columns.is_empty() && !no_header && columns.iter().all(is_there) && are_names
    }

    fn add_text(&mut self, row: &Row<'_>) -> Result<()> {
        let has_the_chosen = self.has_the_chosen(&row.cells);
        if let Some((column, cell)) =
            (1..).zip(&row.cells).find(|(_, cell)| !has_the_chosen && is_missing(cell))
        {
            bail!("column {column}: {cell:?} is not a plain number");
        }
        if let Some(above) = self.header.as_ref().filter(|_| !has_the_chosen) {
            let width = above.names.len();
            ensure!(
                width < 2
                    || width != row.cells.len()
                    || filled(&row.cells) < 2
                    || above.line + 1 < row.line,
                "it is text, and so is the header on line {}. Start all but one with #",
                above.line
            );
        }
        let names = names_of(row.cells.iter().copied(), self.delimiter);
        (self.header, self.gap) = (Some(Text { line: row.line, names, has_the_chosen }), None);
        Ok(())
    }

    /// Holds the header to the first row. Gives any names, the columns to the left of the numbers, and
    /// whether those may hold anything.
    fn names(&self, row: &Row<'_>) -> Result<(Option<Vec<String>>, usize, bool)> {
        let (values, margin) =
            (row.cells.len(), row.cells.iter().take_while(|cell| cell.is_empty()).count());
        let Some(Text { line, names, has_the_chosen }) = &self.header else {
            return Ok((self.commented_names(row), margin, false));
        };
        let unnamed = names.iter().take_while(|name| is_unnamed(name)).count();
        if names.len() == values || (*has_the_chosen && (values..=row.width).contains(&names.len()))
        {
            ensure!(
                unnamed >= margin || *has_the_chosen,
                "column {}: the cell is empty",
                unnamed + 1
            );
            let is_value =
                |name: &&String| self.delimiter.is_none() && !name.contains(char::is_alphabetic);
            if let Some(name) = names[unnamed..].iter().find(is_value).filter(|_| !has_the_chosen) {
                bail!("the line above it has {name:?} for a name, and may be a broken row");
            }
            return Ok((Some(names.clone()), unnamed, unnamed > margin));
        }
        let has_row_names = row.text.starts_with('"') && !row.text.trim_end().ends_with('"');
        if names.len() + 1 == values && has_row_names {
            return Ok((Some([&[String::new()], &names[..]].concat()), 1, true));
        }
        // Where spaces split it, a title or a name may be any number of words.
        let is_title = match self.delimiter {
            _ if *has_the_chosen => false,
            Some(_) => filled(names) == 1,
            None => names.len() == 1 || names.len().abs_diff(values) > 1,
        };
        let is_cut_short = names.len() > values && row.text.trim_end().ends_with(DELIMITERS);
        ensure!(is_title || !is_cut_short, "column {}: the cell is empty", values + 1);
        ensure!(
            is_title,
            "it has {}, but the header on line {line} has {}. If that is a title, start it with #",
            counted(values as u64, ["value", "values"]),
            counted(names.len() as u64, ["name", "names"])
        );
        Ok((self.commented_names(row), margin, false))
    }

    /// `np.savetxt` writes its header as a comment, in which the user may part the names in any way.
    fn commented_names(&self, row: &Row<'_>) -> Option<Vec<String>> {
        let readings = row.comments.iter().flat_map(|comment| {
            let by_delimiter = comment.split(|c| DELIMITERS.contains(&c)).map(str::trim);
            let by_any = comment.split(is_separator).filter(|word| !word.is_empty());
            [names_of(by_delimiter, Some(',')), names_of(by_any, None)]
        });
        let mut readings = readings.filter(|names| names.len() == row.cells.len());
        readings.find(|names| {
            names.iter().all(|name| name.contains(char::is_alphabetic) && !is_number(name))
        })
    }

    fn begin(
        &self,
        row: &Row<'_>,
        names: Option<Vec<String>>,
        margin: usize,
        has_index: bool,
    ) -> Result<Body> {
        let (width, is_chosen) =
            (names.as_ref().map_or(row.cells.len(), Vec::len), !self.choice.columns.is_empty());
        let columns = match is_chosen {
            true => Header::find(&self.choice.columns, names.as_deref(), width)?,
            false => (margin..width).collect(),
        };
        let named = |names: &Vec<String>| Header {
            names: columns.iter().map(|&at| names[at].clone()).collect(),
            is_chosen,
        };
        let header = names.as_ref().map(named);
        let holds_more = has_index || (is_chosen && (0..width).any(|at| !columns.contains(&at)));
        let is_one_column = |text: &Text| {
            text.line + 1 == row.line && text.names.len() == 1 && text.names[0] != "sep="
        };
        let may_be_header = self.header.is_none()
            && header.is_none()
            && !self.choice.no_header
            && counts_from_zero(&row.cells);
        Ok(Body {
            header,
            columns,
            width,
            blank_margin: if has_index || is_chosen { 0 } else { margin },
            is_chosen,
            holds_more,
            may_be_header,
            lone_name: self.header.as_ref().filter(|it| is_one_column(it)).map(|it| it.line),
            has_hashes: row.text.starts_with('#'),
            first_line: row.line,
            ..Body::default()
        })
    }

    /// A header with no rows is an empty table.
    fn alone(self) -> Result<Input> {
        let Text { line, names, has_the_chosen } =
            self.header.as_ref().context("it holds no rows")?;
        let is_plain =
            |name: &String| name.chars().all(|c| c.is_alphanumeric() || " _".contains(c));
        ensure!(
            *has_the_chosen
                || (names.len() > 1 && names.iter().all(is_plain) && self.gap.is_none()),
            "line {line}: it is text, and no row of numbers follows"
        );
        let row = Row { line: *line, ..Row::default() };
        let margin = names.iter().take_while(|name| is_unnamed(name)).count();
        self.begin(&row, Some(names.clone()), margin, margin > 0)?.finish()
    }
}

/// The rows.
#[derive(Default)]
struct Body {
    header: Option<Header>,
    /// Those to read, of so many.
    columns: Vec<usize>,
    width: usize,
    /// The columns to the left that must stay empty.
    blank_margin: usize,
    is_chosen: bool,
    holds_more: bool,
    may_be_header: bool,
    /// The line of a title, while each row could be one number with a decimal comma, and that its name.
    lone_name: Option<usize>,
    /// Whether the first row starts as a comment does.
    has_hashes: bool,
    first_line: usize,
    /// The first row of empty cells since the last other one.
    gap: Option<usize>,
    rows: u64,
    /// The line of the last row so far, if that is labelled as a total.
    total: Option<usize>,
    /// The rows above the first blank line, while each later one follows as many.
    group_rows: Option<u64>,
    is_irregular: bool,
    marks: DecimalMarks,
    /// The values as native `f64`, and the line of each row.
    values: Spool,
    lines: Spool,
}

impl Body {
    fn add(&mut self, row: &Row<'_>) -> Result<()> {
        if row.cells.is_empty() {
            self.gap = self.gap.or(Some(row.line));
            return Ok(());
        }
        self.gap.map_or(Ok(()), |gap| Err(anyhow::anyhow!(empty_row(gap))))?;
        self.add_numbers(row).with_context(|| format!("line {}", row.line))?;
        self.group_rows =
            self.group_rows.or((row.follows_a_blank && self.rows > 0).then_some(self.rows));
        self.is_irregular |= self
            .group_rows
            .is_some_and(|rows| self.rows.is_multiple_of(rows) != row.follows_a_blank);
        self.rows += 1;
        self.lone_name = self.lone_name.filter(|_| is_number(row.text.trim()));
        let is_total = |cell: &&str| TOTALS.iter().any(|word| cell.eq_ignore_ascii_case(word));
        self.total = row.cells.iter().any(is_total).then_some(row.line);
        Ok(self.lines.write_all(&(row.line as u64).to_ne_bytes())?)
    }

    fn add_numbers(&mut self, row: &Row<'_>) -> Result<()> {
        let most = if self.is_chosen { row.width } else { row.cells.len() };
        ensure!(
            (row.cells.len()..=most).contains(&self.width)
                && filled(&row.cells[..self.blank_margin]) == 0,
            "it has {}, but line {} has {}",
            counted(filled(&row.cells) as u64, ["value", "values"]),
            self.first_line,
            self.width - self.blank_margin,
        );
        ensure!(
            !self.is_chosen
                || self.has_hashes
                || !row.text.starts_with('#')
                || self.columns.contains(&0),
            "it starts with #, and could be a row or a comment: put its first cell in quotes, or remove it"
        );
        for &column in &self.columns {
            let cell = row.cells.get(column).copied().unwrap_or_default();
            let value = self.marks.parse(row.line, cell).map_err(|cause| {
                let is_label =
                    self.rows == 0 && !self.is_chosen && self.header.is_some() && !cell.is_empty();
                let remedy = if is_label {
                    ". If that column is not to be read, name the others with `--columns`"
                } else {
                    ""
                };
                anyhow::anyhow!("column {}: {cause}{remedy}", column + 1)
            })?;
            self.values.write_all(&value.to_ne_bytes())?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Input> {
        self.marks.check()?;
        if let Some(line) = self.lone_name.filter(|_| self.width == 2) {
            bail!(
                "line {line}: it is ambiguous, as this could be a title over two columns, or the name of one with \
                 decimal commas. Start a title with #, or save the numbers with decimal points"
            );
        }
        if let Some(line) = self.total.filter(|_| self.rows > 1) {
            bail!("line {line}: it is labelled as a total, which is no item: remove or rename it");
        }
        let shape = vec![self.rows, self.columns.len() as u64];
        let mut input = Input::new(shape, Stored::native(Number::Float, 8), self.values.finish()?);
        input.outline.header = self.header;
        input.outline.group_rows =
            self.group_rows.filter(|&rows| !self.is_irregular && self.rows.is_multiple_of(rows));
        input.origin.holds_more = self.holds_more;
        input.doubtful_header = (self.may_be_header && self.rows > 1).then_some(self.first_line);
        Ok(Input { lines: Some(self.lines.finish()?.into()), ..input })
    }
}

fn empty_row(line: usize) -> String {
    format!("line {line}: every cell is empty. Remove the row, or write nan in its cells")
}

/// A name runs on to its closing bracket. Where spaces split a header, a unit belongs to the name before it.
fn names_of<'a>(cells: impl Iterator<Item = &'a str>, delimiter: Option<char>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for cell in cells {
        match names.last_mut() {
            Some(name) if name.matches(['(', '[']).count() > name.matches([')', ']']).count() => {
                name.extend([&delimiter.unwrap_or(' ').to_string(), cell])
            }
            Some(name) if delimiter.is_none() && cell.starts_with(['(', '[']) => {
                *name += &format!(" {cell}")
            }
            _ => names.push(cell.into()),
        }
    }
    names
}

fn filled(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().filter(|cell| !cell.as_ref().is_empty()).count()
}

/// As pandas writes an index's name, and as it reads that back.
fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.starts_with("Unnamed: ")
}

fn counts_from_zero(cells: &[&str]) -> bool {
    cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
}
