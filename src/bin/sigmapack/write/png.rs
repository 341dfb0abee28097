//! Texels as an RGBA PNG, byte for byte.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result, ensure};

use super::draft::{Draft, is_stream};
use crate::read::Origin;
use crate::sheet::{KEYWORD, Sheet};

const CHUNK_BYTES: usize = 1 << 20;

pub struct PngWriter {
    stream: png::StreamWriter<'static, Watched>,
    errors: Receiver<io::Error>,
    draft: Draft,
}

/// The encoder writes its last chunks as it is dropped, and ignores any error then.
struct Watched(File, Sender<io::Error>);

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes).map(|()| bytes.len()).map_err(|error| {
            let kind = error.kind();
            let _ = self.1.send(error);
            kind.into()
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file's own error comes first, as the encoder's hides its kind.
fn check<T>(
    result: Result<T, impl Into<anyhow::Error>>,
    errors: &Receiver<io::Error>,
    draft: &Draft,
) -> Result<T> {
    let result = errors.try_recv().map_or(result.map_err(Into::into), |error| Err(error.into()));
    result.with_context(|| draft.failure())
}

impl PngWriter {
    pub fn create(path: &Path, sheet: &Sheet, input: &Origin) -> Result<Self> {
        let is_png =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(is_png || is_stream(path), "cannot write {}: `pack` writes a .png", path.display());
        let draft = Draft::file(path)?;
        draft.spare(&[input])?;
        let (sender, errors) = channel();
        let file = Watched(draft.files[0].try_clone()?, sender);
        let mut encoder = png::Encoder::new(file, sheet.width, sheet.height);
        encoder.set_color(png::ColorType::Rgba);
        // Low bytes are noise, so slower settings gain little.
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk(KEYWORD.into(), sheet.chunk()?)?;
        let stream =
            encoder.write_header().and_then(|w| w.into_stream_writer_with_size(CHUNK_BYTES));
        Ok(Self { stream: check(stream, &errors, &draft)?, errors, draft })
    }

    pub fn append(&mut self, texels: &[u8]) -> Result<()> {
        check(self.stream.write_all(texels), &self.errors, &self.draft)
    }

    pub fn commit(self) -> Result<()> {
        check(self.stream.finish(), &self.errors, &self.draft)?;
        self.draft.commit()
    }
}
