//! A .npz whose arrays all grow at once.
//!
//! A zip file holds one member after another, so all but the first wait in nameless files.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::pending::PendingOutput;

const COPY_BYTES: usize = 1 << 20;

pub struct Archive {
    zip: ZipWriter<File>,
    waiting: Vec<(String, File)>,
}

impl Archive {
    pub fn new(output: &PendingOutput, mut names: Vec<String>) -> io::Result<Self> {
        let mut zip = ZipWriter::new(output.files[0].try_clone()?);
        zip.start_file(names.remove(0), options())?;
        let waiting = names.into_iter().map(|name| Ok((name, output.nameless_file()?)));
        Ok(Self { zip, waiting: waiting.collect::<io::Result<_>>()? })
    }

    pub fn append(&mut self, arrays: &[&[u8]]) -> io::Result<()> {
        self.zip.write_all(arrays[0])?;
        self.waiting
            .iter_mut()
            .zip(&arrays[1..])
            .try_for_each(|((_, file), bytes)| file.write_all(bytes))
    }

    pub fn finish(mut self) -> io::Result<()> {
        for (name, mut file) in self.waiting {
            self.zip.start_file(name, options())?;
            file.rewind()?;
            io::copy(&mut BufReader::with_capacity(COPY_BYTES, file), &mut self.zip)?;
        }
        Ok(self.zip.finish().map(drop)?)
    }
}

/// ZIP64 at any size, so that small files take the same path as those past 4 GB. The date is
/// fixed, so that the same input gives the same file.
fn options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true)
}
