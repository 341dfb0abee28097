//! Texels as an RGBA PNG, byte for byte.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::draft::{Draft, is_stream};
use crate::sheet::{KEYWORD, Sheet};

const CHUNK_BYTES: usize = 1 << 20;

pub struct PngWriter {
    stream: png::StreamWriter<'static, File>,
    draft: Draft,
}

impl PngWriter {
    pub fn create(path: &Path, sheet: &Sheet) -> Result<Self> {
        let is_png =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(is_png || is_stream(path), "cannot write {}: `pack` writes a .png", path.display());
        let draft = Draft::file(path)?;
        let mut encoder = png::Encoder::new(draft.files[0].try_clone()?, sheet.width, sheet.height);
        encoder.set_color(png::ColorType::Rgba);
        // Low bytes are noise, so slower settings gain little.
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk(KEYWORD.into(), sheet.chunk()?)?;
        let stream =
            encoder.write_header().and_then(|w| w.into_stream_writer_with_size(CHUNK_BYTES));
        Ok(Self { stream: stream.with_context(|| draft.failure())?, draft })
    }

    pub fn append(&mut self, texels: &[u8]) -> Result<()> {
        self.stream.write_all(texels).with_context(|| self.draft.failure())
    }

    pub fn commit(self) -> Result<()> {
        self.stream.finish().with_context(|| self.draft.failure())?;
        self.draft.commit()
    }
}
