//! Writes arrays a batch at a time, to whichever kind of file the path names.

mod draft;
mod npy;
mod npz;
mod png;
mod table;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use self::png::PngWriter;
pub use draft::Draft;

#[derive(Clone, Copy)]
pub enum Element {
    F32,
    I16,
}

/// An output. Its shape is the leading dimensions that all share, then `item`.
pub struct Array {
    pub name: &'static str,
    pub item: Vec<u64>,
}

pub struct Writer {
    draft: Draft,
    format: Format,
}

enum Format {
    /// One file of the draft for each array.
    Npy,
    Npz(npz::Archive),
    Table(table::Table),
}

impl Writer {
    pub fn create(
        path: &Path,
        leading: &[u64],
        element: Element,
        arrays: Vec<Array>,
    ) -> Result<Self> {
        let shapes = arrays.iter().map(|array| [leading, &array.item].concat());
        let layouts: Vec<_> = shapes.map(|shape| npy::Layout::new(element, &shape)).collect();
        let names: Vec<_> = arrays.iter().map(|array| format!("{}.npy", array.name)).collect();
        let extension = path.extension().map(|e| e.to_string_lossy().to_lowercase());
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let table = |delimiter| Format::Table(table::Table::new(delimiter, element, &arrays));

        let (draft, format) = match extension.as_deref() {
            _ if is_folder => (Draft::folder(path, &names)?, Format::Npy),
            Some("npy") => {
                ensure!(
                    arrays.len() == 1,
                    "a .npy holds one array, and there are {}: write a .npz, a .csv or a folder",
                    arrays.len()
                );
                (Draft::file(path)?, Format::Npy)
            }
            Some("npz") => (Draft::file(path)?, Format::Npz(npz::Archive::new(&names, &layouts))),
            Some("csv") => (Draft::file(path)?, table(',')),
            Some("tsv" | "txt") => (Draft::file(path)?, table('\t')),
            None if draft::is_stream(path) => (Draft::file(path)?, table(',')),
            None => (Draft::folder(path, &names)?, Format::Npy),
            Some(other) => {
                bail!("cannot write a .{other}: use .npz, .npy, .csv, .tsv or a folder/")
            }
        };
        let mut writer = Self { draft, format };
        match &writer.format {
            Format::Table(table) => {
                let header = table.header();
                writer.draft.files[0]
                    .write_all(header.as_bytes())
                    .with_context(|| writer.draft.failure())?;
            }
            _ => writer.append(&layouts.iter().map(|l| &l.header[..]).collect::<Vec<_>>())?,
        }
        Ok(writer)
    }

    /// Adds the same items to each array, as native bytes.
    pub fn append(&mut self, arrays: &[&[u8]]) -> Result<()> {
        let files = &mut self.draft.files;
        match &mut self.format {
            Format::Npy => {
                files.iter_mut().zip(arrays).try_for_each(|(f, bytes)| f.write_all(bytes))
            }
            Format::Npz(archive) => archive.append(&mut files[0], arrays),
            Format::Table(table) => files[0].write_all(table.rows(arrays).as_bytes()),
        }
        .with_context(|| self.draft.failure())
    }

    /// Until this, an earlier output is untouched.
    pub fn commit(mut self) -> Result<()> {
        if let Format::Npz(archive) = self.format {
            archive.finish(&mut self.draft.files[0]).with_context(|| self.draft.failure())?;
        }
        self.draft.commit()
    }
}
