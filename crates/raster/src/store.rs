//! Where an image's bytes lie: in a file, or in memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;

use tempfile::SpooledTempFile;

/// An image to read, which may be opened more than once.
pub enum Stored {
    File(File),
    Memory(Arc<[u8]>),
}

pub(super) trait Reading: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Reading for T {}

impl Stored {
    /// At its start.
    pub(super) fn open(&self) -> io::Result<Box<dyn Reading>> {
        let mut reader: Box<dyn Reading> = match self {
            Self::File(file) => Box::new(BufReader::new(file.try_clone()?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        };
        reader.rewind()?;
        Ok(reader)
    }

    pub(super) fn scratch(&self) -> SpooledTempFile {
        scratch(matches!(self, Self::Memory(_)))
    }
}

/// Where an image is written. Its clones share one position.
#[derive(Clone)]
pub enum Sink {
    File(Rc<File>),
    Memory(Rc<RefCell<Cursor<Vec<u8>>>>),
}

impl Sink {
    pub(super) fn scratch(&self) -> SpooledTempFile {
        scratch(matches!(self, Self::Memory(_)))
    }
}

/// For half of a stacked image. A program that keeps its images in memory may have no disk.
fn scratch(is_in_memory: bool) -> SpooledTempFile {
    SpooledTempFile::new(if is_in_memory { usize::MAX } else { 1 << 20 })
}

impl From<File> for Sink {
    fn from(file: File) -> Self {
        Self::File(file.into())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => (&**file).write(bytes),
            Self::Memory(memory) => memory.borrow_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Sink {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => (&**file).seek(position),
            Self::Memory(memory) => memory.borrow_mut().seek(position),
        }
    }
}
