//! Writes arrays a batch at a time, to whichever kind of file the path names.

mod npz;
mod numbers;
mod pending;
pub mod scratch;
mod stale;
mod table;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use npyz::WriterBuilder;
use sigmapack::Scalar;

use crate::read::Origin;
pub use numbers::float_bytes;
pub use pending::{PendingOutput, is_standard_output, is_stream};

/// An output. Its shape is the leading dimensions that all share, then `item`.
pub struct Array {
    pub name: &'static str,
    pub item: Vec<u64>,
}

impl Array {
    pub fn new(name: &'static str, item: &[usize]) -> Self {
        Self { name, item: item.iter().map(|&length| length as u64).collect() }
    }

    /// The start of its .npy, which its native bytes follow.
    fn npy_header(&self, leading: &[u64], scalar: Scalar) -> io::Result<Vec<u8>> {
        let options = npyz::WriteOptions::new_header_only().dtype(numbers::dtype(scalar));
        options.shape(&[leading, &self.item].concat()).writer(Vec::new()).write_header_only()
    }
}

pub struct Writer {
    output: PendingOutput,
    format: Format,
}

enum Format {
    /// One file of the output for each array.
    Npy,
    Npz(Box<npz::Archive>),
    Table(table::Table),
}

impl Writer {
    pub fn create(
        path: &Path,
        leading: &[u64],
        scalar: Scalar,
        arrays: Vec<Array>,
        inputs: &[&Origin],
    ) -> Result<Self> {
        let headers = arrays.iter().map(|array| array.npy_header(leading, scalar));
        let headers = headers.collect::<io::Result<Vec<_>>>()?;
        let names: Vec<_> = arrays.iter().map(|array| format!("{}.npy", array.name)).collect();
        let extension = path.extension().map(|e| e.to_string_lossy().to_lowercase());
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let table = |delimiter| table::Table::new(delimiter, scalar, &arrays).map(Format::Table);

        let (output, format) = match extension.as_deref() {
            _ if is_folder => (PendingOutput::folder(path, &names)?, Format::Npy),
            Some("npy") => {
                ensure!(
                    arrays.len() == 1,
                    "a .npy holds one array, and there are {}: write a .npz, a .csv or a folder",
                    arrays.len()
                );
                (PendingOutput::file(path)?, Format::Npy)
            }
            Some("npz") => {
                let output = PendingOutput::file(path)?;
                let archive =
                    npz::Archive::new(&output, names.clone()).with_context(|| output.failure())?;
                (output, Format::Npz(Box::new(archive)))
            }
            Some("csv") => (PendingOutput::file(path)?, table(',')?),
            Some("tsv" | "txt") => (PendingOutput::file(path)?, table('\t')?),
            None if is_stream(path) => (PendingOutput::file(path)?, table(',')?),
            None => (PendingOutput::folder(path, &names)?, Format::Npy),
            Some(other) => {
                bail!("cannot write a .{other}: use .npz, .npy, .csv, .tsv or a folder/")
            }
        };
        output.spare(inputs)?;
        if path.is_dir() {
            stale::check(path, &names, inputs)?;
        }
        let mut writer = Self { output, format };
        match &writer.format {
            Format::Table(table) => {
                let header = table.header();
                writer.output.files[0]
                    .write_all(header.as_bytes())
                    .with_context(|| writer.output.failure())?;
            }
            _ => writer.append(&headers.iter().map(Vec::as_slice).collect::<Vec<_>>())?,
        }
        Ok(writer)
    }

    /// Adds the same items to each array, as native bytes.
    pub fn append(&mut self, arrays: &[&[u8]]) -> Result<()> {
        let files = &mut self.output.files;
        match &mut self.format {
            Format::Npy => {
                files.iter_mut().zip(arrays).try_for_each(|(f, bytes)| f.write_all(bytes))
            }
            Format::Npz(archive) => archive.append(arrays),
            Format::Table(table) => files[0].write_all(table.rows(arrays).as_bytes()),
        }
        .with_context(|| self.output.failure())
    }

    /// Until this, an earlier output is untouched.
    pub fn commit(self) -> Result<()> {
        if let Format::Npz(archive) = self.format {
            archive.finish().with_context(|| self.output.failure())?;
        }
        self.output.commit()
    }
}
