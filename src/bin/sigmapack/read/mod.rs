//! Arrays of numbers, from any of the files that hold them.

mod cells;
mod companion;
mod foreign;
mod fortran;
mod lines;
mod matrices;
mod npy;
mod ply;
mod records;
mod table;
#[cfg(test)]
mod tests;
mod tiff;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sigmapack_arrays::header::Header;
use sigmapack_arrays::messages::{Refusal, Warning};
use sigmapack_arrays::shapes::Outline;
use tempfile::SpooledTempFile;

use crate::args::Columns;
pub use matrices::Part;
use npy::{Number, Stored};

/// In a table that is read or written.
pub const MOST_COLUMNS: usize = 1 << 20;

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// An array that is read front to back in C order.
pub struct Input {
    pub name: String,
    pub outline: Outline,
    pub origin: Origin,
    stored: Stored,
    data: Box<dyn Source>,
    position: u64,
    /// For a table, the line of each row.
    lines: Option<RefCell<SpooledTempFile>>,
    /// The line of a first row that counts from zero, as the header of pandas does.
    doubtful_header: Option<usize>,
}

/// The file that an input came from, so that an output does not destroy it unasked.
#[derive(Default)]
pub struct Origin {
    /// With links followed.
    pub path: Option<PathBuf>,
    /// Whether it holds anything that the output is not made from: other arrays, columns or speeds.
    pub holds_more: bool,
}

impl Origin {
    pub fn of(path: &Path) -> Self {
        let path = if path == "-" { "/dev/stdin".as_ref() } else { path };
        Self { path: path.canonicalize().ok(), holds_more: false }
    }
}

impl Input {
    pub fn open(path: &Path, choice: &Columns) -> Result<Self> {
        Self::open_any(path, choice)?.of_numbers()
    }

    fn of_numbers(self) -> Result<Self> {
        ensure!(
            self.stored.number != Number::Mask,
            "cannot read {}: it holds booleans, but must hold float16, float32, float64 or integers",
            self.name
        );
        Ok(self)
    }

    /// Booleans are read too, as 0 and 1.
    fn open_any(path: &Path, choice: &Columns) -> Result<Self> {
        // Either the file's name or the array's may hold a colon.
        let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
        let mut splits =
            text.rmatch_indices(':').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
        let (file, member) = splits.find(|(archive, _)| archive.is_file()).unwrap_or((path, None));
        let name = name_of(path);
        let input =
            Self::parse(file, member, choice).with_context(|| format!("cannot read {name}"))?;
        let origin = Origin { holds_more: input.origin.holds_more, ..Origin::of(file) };
        Ok(Self { name, origin, ..input })
    }

    fn parse(path: &Path, member: Option<&str>, choice: &Columns) -> Result<Self> {
        let (mut file, mut magic) = (seekable(path)?, Vec::new());
        (&file).take(foreign::START_BYTES).read_to_end(&mut magic)?;
        file.rewind()?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match &magic[..] {
            [b'P', b'K', 3 | 5, ..] => {
                let (array, holds_more) = npy::extract(file, member)?;
                Ok(Self { origin: Origin { path: None, holds_more }, ..npy::read(array)? }
                    .choose(choice)?)
            }
            _ if member.is_some() => bail!("only a .npz has named arrays"),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::read(file)?.choose(choice),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
                tiff::read(file, path)?.choose(choice)
            }
            [b'p', b'l', b'y', b'\n' | b'\r', ..] => ply::read(file, choice),
            [0x89, b'P', b'N', b'G', ..] => bail!("it is a PNG: `sigmapack unpack` reads those"),
            _ if magic.get(8..12) == Some(b"WEBP") => {
                bail!("it is a WebP: `sigmapack unpack` reads those")
            }
            _ => {
                foreign::by_mark(&magic).map_or(Ok(()), |cause| Err(anyhow!(cause)))?;
                ensure!(
                    extension != "npy" && extension != "npz",
                    "it does not start as a NumPy file does"
                );
                table::read(file, choice).map_err(|error| {
                    foreign::by_name(path, &magic).map_or(error, |cause| anyhow!(cause))
                })
            }
        }
    }

    fn new(shape: Vec<u64>, stored: Stored, data: impl Source + 'static) -> Self {
        let (name, outline, data) =
            (String::new(), Outline { shape, ..Outline::default() }, Box::new(data));
        Self {
            name,
            outline,
            origin: Origin::default(),
            stored,
            data,
            position: 0,
            lines: None,
            doubtful_header: None,
        }
    }

    /// An array's chosen columns, which have numbers for names.
    fn choose(mut self, Columns { columns, .. }: &Columns) -> Result<Self> {
        let mut shape = self.outline.shape.clone();
        let (Some(width), false) = (shape.pop(), columns.is_empty()) else { return Ok(self) };
        ensure!(width <= MOST_COLUMNS as u64, "`--columns` chooses among at most 2^20 columns");
        let (columns, size) = (Header::find(columns, None, width as usize)?, self.stored.size);
        let (mut source, mut chosen) = (io::BufReader::new(&mut self.data), Spool::default());
        let mut row = vec![0; width as usize * size];
        for _ in 0..shape.iter().product::<u64>() {
            source.read_exact(&mut row)?;
            columns
                .iter()
                .try_for_each(|column| chosen.write_all(&row[column * size..][..size]))?;
        }
        shape.push(columns.len() as u64);
        Ok(Self {
            origin: Origin { path: None, holds_more: true },
            ..Self::new(shape, self.stored, chosen.finish()?)
        })
    }

    pub fn is_integer(&self) -> bool {
        self.stored.number != Number::Float
    }

    /// Whether it holds floats of at most 32 bits.
    pub fn is_single(&self) -> bool {
        !self.is_integer() && self.stored.size <= 4
    }

    /// Refuses a first row that could as well be a header.
    pub fn check_header(&self) -> Result<()> {
        let Some(line) = self.doubtful_header else { return Ok(()) };
        let names =
            Vec::from_iter((0..self.outline.shape[1].min(16)).map(|at| at.to_string())).join(",");
        bail!(
            "{}, line {line}: it could be a row of numbers, or the header that pandas writes for columns with no \
             names. For a header, give `--columns {names}` or start it with #, and for numbers, give `--no-header`",
            self.name
        )
    }

    /// Notes if its first rows of four are 4×4 transforms, one below another.
    pub fn look_for_transforms(&mut self) -> Result<()> {
        if matches!(self.outline.shape[..], [rows, 4] if rows >= 8 && rows % 4 == 0) {
            if self.read_exactly(32)?.chunks(16).all(|a| a[12..] == [0.0, 0.0, 0.0, 1.0]) {
                self.outline.group_rows = Some(4);
            }
            self.seek(0)?;
        }
        Ok(())
    }

    /// Goes to value number `position`.
    pub fn seek(&mut self, position: u64) -> Result<()> {
        let values = position as i64 - std::mem::replace(&mut self.position, position) as i64;
        Ok(self.data.seek_relative(values * self.stored.size as i64)?)
    }

    /// Where a user will find item number `index`, if each has so many `numbers`.
    pub fn place(&self, index: u64, numbers: usize) -> String {
        let (at, width) =
            (index * numbers as u64, self.outline.shape.last().map_or(1, |&last| last.max(1)));
        let line = self.lines.as_ref().and_then(|lines| {
            let (mut lines, mut bytes) = (lines.borrow_mut(), [0; 8]);
            lines
                .seek(SeekFrom::Start(8 * (at / width)))
                .and_then(|_| lines.read_exact(&mut bytes))
                .ok()?;
            Some(u64::from_ne_bytes(bytes))
        });
        match (line, numbers > 1 || width == 1 || self.outline.shape.len() < 2) {
            (Some(line), true) => format!("line {line} of {}", self.name),
            (Some(line), false) => {
                format!("line {line} of {}, value {}", self.name, at % width + 1)
            }
            (None, true) => format!("row {index} (counting from 0) of {}", self.name),
            (None, false) => format!(
                "row {}, value {} (counting from 0) of {}",
                at / width,
                at % width,
                self.name
            ),
        }
    }

    /// Adds the place to the refusal of an item, whose index counts from `first`.
    pub fn locate<T>(&self, result: Result<T>, first: u64, numbers: usize) -> Result<T> {
        result.map_err(|error| match error.downcast::<Refusal>() {
            Ok(Refusal { index, cause }) => {
                anyhow!("{}: {cause}", self.place(first + index, numbers))
            }
            Err(other) => other,
        })
    }

    /// Adds the place to the refusal of a value, and the file's name to any other.
    pub fn named<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) if !error.is::<Refusal>() => Err(error.context(self.name.clone())),
            other => self.locate(other, 0, 1),
        }
    }

    pub fn warn(&self, warning: &Warning, numbers: usize) {
        note!("warning: {}", warning.at(&self.place(warning.tally.first, numbers)));
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.position += (bytes.len() / self.stored.size) as u64;
        self.data.read_exact(bytes).with_context(|| format!("cannot read {}", self.name))
    }

    /// The next `count` values, unrounded but for integers past 2^53.
    pub fn read_exactly(&mut self, count: usize) -> Result<Vec<f64>> {
        let mut bytes = vec![0; count * self.stored.size];
        self.fill(&mut bytes)?;
        Ok(self.stored.decode(&bytes))
    }
}

/// Bytes to be read back, which go to a nameless file unless they are few.
struct Spool(BufWriter<SpooledTempFile>);

impl Default for Spool {
    fn default() -> Self {
        Self(BufWriter::with_capacity(1 << 16, SpooledTempFile::new(1 << 20)))
    }
}

impl Spool {
    fn finish(mut self) -> Result<SpooledTempFile> {
        self.0.rewind()?;
        Ok(self.0.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

impl Write for Spool {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .map_err(|error| io::Error::other(format!("cannot write a temporary file: {error}")))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file. A pipe is first copied to a nameless file, so that its length is known.
pub fn seekable(path: &Path) -> Result<File> {
    if path == "-" {
        return spool(io::stdin());
    }
    let file = File::open(path)?;
    ensure!(!file.metadata()?.is_dir(), "it is a folder");
    if file.metadata()?.is_file() { Ok(file) } else { spool(file) }
}

fn spool(mut source: impl Read) -> Result<File> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    io::copy(&mut source, &mut file)?;
    file.rewind()?;
    Ok(file)
}
