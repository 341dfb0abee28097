//! A .npz whose arrays all grow at once.
//!
//! A zip file holds one member after another, so all but the first wait in nameless files.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::pending::PendingOutput;

const COPY_BYTES: usize = 1 << 20;

pub struct Archive {
    zip: ZipWriter<Hushed>,
    errors: Receiver<io::Error>,
    waiting: Vec<(String, File)>,
}

/// Keeps the file's errors from the zip writer, which would try again as it is dropped, and print its own.
struct Hushed(File, Sender<io::Error>);

impl Write for Hushed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| {
            let _ = self.1.send(error);
            self.0.seek_relative(bytes.len() as i64).map(|()| bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Hushed {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl Archive {
    pub fn new(output: &PendingOutput, mut names: Vec<String>) -> io::Result<Self> {
        let (sender, errors) = channel();
        let mut zip = ZipWriter::new(Hushed(output.files[0].try_clone()?, sender));
        zip.start_file(names.remove(0), options())?;
        let waiting = names.into_iter().map(|name| Ok((name, output.nameless_file()?)));
        Ok(Self { zip, errors, waiting: waiting.collect::<io::Result<_>>()? })
    }

    pub fn append(&mut self, arrays: &[&[u8]]) -> io::Result<()> {
        self.zip.write_all(arrays[0])?;
        self.errors.try_recv().map_or(Ok(()), Err)?;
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
        self.zip.finish()?;
        self.errors.try_recv().map_or(Ok(()), Err)
    }
}

/// ZIP64 at any size, so that small files take the same path as those past 4 GB. The date is
/// fixed, so that the same input gives the same file.
fn options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true)
}
