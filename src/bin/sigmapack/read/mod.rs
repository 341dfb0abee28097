//! Arrays of numbers, from any of the files that hold them.

mod lines;
mod marks;
mod matrices;
mod npy;
mod table;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use matrices::{Float, Items};
use npy::{Number, Stored};
pub use sigmapack::internal::raster::{count_values, show_shape};

/// In a table that is read or written.
pub const MOST_COLUMNS: usize = 1 << 20;

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// An array that is read front to back in C order.
pub struct Input {
    pub name: String,
    pub shape: Vec<u64>,
    pub origin: Origin,
    stored: Stored,
    data: Box<dyn Source>,
    position: u64,
    /// For a table, the line of each row.
    lines: Vec<usize>,
    told_of_rounding: bool,
}

/// The file that an input came from, so that an output does not destroy it unasked.
#[derive(Default)]
pub struct Origin {
    /// With links followed.
    pub path: Option<PathBuf>,
    /// Whether it also holds arrays that were not read.
    pub holds_more: bool,
}

impl Origin {
    pub fn of(path: &Path) -> Self {
        let path = if path == "-" { "/dev/stdin".as_ref() } else { path };
        Self { path: path.canonicalize().ok(), holds_more: false }
    }
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        // Either the file's name or the array's may hold a colon.
        let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
        let mut splits =
            text.rmatch_indices(':').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
        let (file, member) = splits.find(|(archive, _)| archive.is_file()).unwrap_or((path, None));
        let name = name_of(path);
        let input = Self::parse(file, member).with_context(|| format!("cannot read {name}"))?;
        let origin = Origin { holds_more: input.origin.holds_more, ..Origin::of(file) };
        Ok(Self { name, origin, ..input })
    }

    fn parse(path: &Path, member: Option<&str>) -> Result<Self> {
        let (mut file, mut magic) = (seekable(path)?, Vec::new());
        file.by_ref().take(6).read_to_end(&mut magic)?;
        file.rewind()?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match &magic[..] {
            [b'P', b'K', 3 | 5, ..] => {
                let (array, holds_more) = npy::extract(file, member)?;
                Ok(Self { origin: Origin { path: None, holds_more }, ..npy::read(array)? })
            }
            _ if member.is_some() => bail!("only a .npz has named arrays"),
            b"\x93NUMPY" => npy::read(file),
            [0x89, b'P', b'N', b'G', ..] => bail!("it is a PNG: `sigmapack unpack` reads those"),
            _ if extension == "npy" || extension == "npz" => {
                bail!("it does not start as a NumPy file does")
            }
            _ => table::read(file),
        }
    }

    fn new(shape: Vec<u64>, stored: Stored, data: impl Source + 'static) -> Self {
        let (name, data, lines) = (String::new(), Box::new(data), Vec::new());
        Self {
            name,
            shape,
            origin: Origin::default(),
            stored,
            data,
            position: 0,
            lines,
            told_of_rounding: false,
        }
    }

    pub fn is_integer(&self) -> bool {
        self.stored.number != Number::Float
    }

    pub fn is_f32(&self) -> bool {
        self.stored == Stored::native(Number::Float, 4)
    }

    /// The number of values read so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Goes back to the first value.
    pub fn rewind(&mut self) -> Result<()> {
        let bytes = std::mem::take(&mut self.position) * self.stored.size as u64;
        Ok(self.data.seek_relative(-(bytes as i64))?)
    }

    /// Where a user will find value number `at`, in rows of `size`.
    pub fn place(&self, at: u64, size: usize) -> String {
        format!("{}, {}", self.name, self.row(at, size))
    }

    /// The same, without the file's name.
    pub fn row(&self, at: u64, size: usize) -> String {
        match self.shape[..] {
            [_, columns] if !self.lines.is_empty() => {
                format!("line {}", self.lines[(at / columns) as usize])
            }
            _ => format!("row {} (counting from 0)", at / size as u64),
        }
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

    /// Replaces `values` with the next `count` of a file of `f32`.
    pub fn read_f32(&mut self, count: usize, values: &mut Vec<f32>) -> Result<()> {
        values.resize(count, 0.0);
        self.fill(bytemuck::cast_slice_mut(values))
    }

    /// Refuses value number `at`, in rows of `size`, if it is finite and `f32` would not be.
    pub fn check_magnitude(&self, value: f64, at: u64, size: usize) -> Result<()> {
        ensure!(
            (value as f32).is_finite() || !value.is_finite(),
            "{}: f32 cannot hold a magnitude of {:e}; its range is 1.2e-38 to 3.4e38, so rescale the data",
            self.place(at, size),
            value.abs()
        );
        Ok(())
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
