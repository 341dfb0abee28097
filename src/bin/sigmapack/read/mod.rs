//! Arrays of numbers, from any of the files that hold them.

mod npy;
mod png;
mod table;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use self::png::PngReader;
use npy::{Number, Stored};

/// NumPy's own limit.
const MOST_DIMENSIONS: usize = 64;

/// An array that is read once, front to back in C order.
pub struct Input {
    pub name: String,
    pub shape: Vec<u64>,
    stored: Stored,
    data: Box<dyn Read>,
    position: u64,
    /// For a table, the line of each row.
    lines: Vec<usize>,
    told_of_rounding: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let member = path.to_str().and_then(|text| text.rsplit_once(':'));
        let (file, member) = match member {
            Some((archive, member)) if !path.exists() && Path::new(archive).is_file() => {
                (Path::new(archive), Some(member))
            }
            _ => (path, None),
        };
        let name = name_of(path);
        let input = Self::parse(file, member).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, ..input })
    }

    fn parse(path: &Path, member: Option<&str>) -> Result<Self> {
        let (mut file, mut magic) = (seekable(path)?, Vec::new());
        file.by_ref().take(6).read_to_end(&mut magic)?;
        file.rewind()?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match &magic[..] {
            [b'P', b'K', 3 | 5, ..] => npy::read(npy::extract(file, member)?),
            _ if member.is_some() => bail!("only a .npz has named arrays"),
            b"\x93NUMPY" => npy::read(file),
            [0x89, b'P', b'N', b'G', ..] => bail!("it is a PNG: `sigmapack unpack` reads those"),
            _ if extension == "npy" || extension == "npz" => {
                bail!("it does not start as a NumPy file does")
            }
            _ => table::read(file),
        }
    }

    fn new(shape: Vec<u64>, stored: Stored, data: impl Read + 'static) -> Self {
        let (name, data, lines) = (String::new(), Box::new(data), Vec::new());
        Self { name, shape, stored, data, position: 0, lines, told_of_rounding: false }
    }

    pub fn is_integer(&self) -> bool {
        self.stored.number != Number::Float
    }

    /// The number of values read so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Where a user will find value number `at`, in rows of `size`.
    pub fn place(&self, at: u64, size: usize) -> String {
        match self.shape[..] {
            [_, columns] if !self.lines.is_empty() => {
                let line = self.lines[(at / columns) as usize];
                format!("{}, line {line}", self.name)
            }
            _ => format!("{}, row {} (counting from 0)", self.name, at / size as u64),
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

    /// Replaces `values` with the next `count`, and refuses those that `f32` cannot hold.
    ///
    /// With `matrix` entries to a matrix, that includes a matrix whose every entry underflows. One
    /// such entry beside larger ones is below their rounding, and passes as zero.
    pub fn read_floats(
        &mut self,
        count: usize,
        matrix: Option<usize>,
        values: &mut Vec<f32>,
    ) -> Result<()> {
        if self.stored == Stored::native(Number::Float, 4) {
            values.resize(count, 0.0);
            return self.fill(bytemuck::cast_slice_mut(values));
        }
        let (start, exact) = (self.position, self.read_exactly(count)?);
        values.clear();
        values.extend(exact.iter().map(|&value| value as f32));
        let size = matrix.unwrap_or(1);
        for (row, entries) in exact.chunks(size).enumerate() {
            let finite = entries.iter().filter(|entry| entry.is_finite());
            let largest = finite.fold(0.0, |most: f64, entry| most.max(entry.abs()));
            let underflows = largest > 0.0 && largest < f32::MIN_POSITIVE.into();
            let vanishes = matrix.is_some() && underflows && self.stored.size == 8;
            if vanishes || (largest as f32).is_infinite() {
                let row_size = matrix.or(self.shape.last().map(|&last| last as usize)).unwrap_or(1);
                bail!(
                    "{}: f32 cannot hold a magnitude of {largest:e}; its range is 1.2e-38 to 3.4e38, \
                     so rescale the data",
                    self.place(start + (row * size) as u64, row_size)
                );
            }
        }
        let rounded =
            || exact.iter().zip(&*values).any(|(&wide, &narrow)| wide != f64::from(narrow));
        let is_f64 = !self.is_integer() && self.stored.size == 8;
        if !self.told_of_rounding && (is_f64 || (self.is_integer() && rounded())) {
            self.told_of_rounding = true;
            note!("note: {} holds {}, which is computed in f32", self.name, self.stored);
        }
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file. A pipe is first copied to a nameless file, so that its length is known.
fn seekable(path: &Path) -> Result<File> {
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

/// Refuses a shape whose products could overflow, even around a zero.
pub fn count_values(shape: &[u64]) -> Result<u64> {
    let bytes = shape.iter().try_fold(128u64, |bytes, &length| bytes.checked_mul(length.max(1)));
    ensure!(bytes.is_some() && shape.len() <= MOST_DIMENSIONS, "the shape is impossibly large");
    Ok(shape.iter().product())
}

/// As Python writes a tuple.
pub fn show_shape(shape: &[u64]) -> String {
    let lengths: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}
