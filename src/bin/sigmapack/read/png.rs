//! Texels from a PNG, however a lossless optimizer has stored them.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::{BitDepth, ColorType, Decoder, Info, Reader, Transformations};
use sigmapack::codec::Packing;

use super::{Origin, name_of, seekable};
use crate::sheet::{KEYWORD, Sheet, check_size};

/// An interlaced image has no row ready before its last pass, so all of it is held in memory.
const MOST_INTERLACED_TEXELS: u64 = 1 << 26;

const DECODER_BYTES: usize = 256 << 20;

pub struct PngReader {
    name: String,
    pub origin: Origin,
    reader: Reader<BufReader<File>>,
    /// Decoded texels, of which the first `taken` bytes have been read.
    ready: Vec<u8>,
    taken: usize,
}

impl PngReader {
    /// `fallback` is the format of an image that names none.
    pub fn open(path: &Path, fallback: Packing) -> Result<(Self, Sheet)> {
        let name = name_of(path);
        let (reader, sheet) =
            survey(path, fallback).with_context(|| format!("cannot read {name}"))?;
        Ok((Self { name, origin: Origin::of(path), reader, ready: Vec::new(), taken: 0 }, sheet))
    }

    /// Replaces `texels` with the next `count`.
    pub fn read(&mut self, count: usize, texels: &mut Vec<u8>) -> Result<()> {
        texels.clear();
        while texels.len() < 4 * count {
            if self.taken == self.ready.len() {
                self.decode().with_context(|| format!("cannot read {}", self.name))?;
            }
            let end = self.ready.len().min(self.taken + 4 * count - texels.len());
            texels.extend_from_slice(&self.ready[self.taken..end]);
            self.taken = end;
        }
        Ok(())
    }

    /// Checks the checksums that follow the last row.
    pub fn finish(mut self) -> Result<()> {
        self.reader.finish().with_context(|| format!("cannot read {}", self.name))
    }

    fn decode(&mut self) -> Result<()> {
        if self.reader.info().interlaced {
            self.ready = vec![0; self.reader.output_buffer_size().context("it is too large")?];
            self.reader.next_frame(&mut self.ready)?;
        } else {
            self.reader.next_row()?.context("it is truncated")?.data().clone_into(&mut self.ready);
        }
        if self.reader.output_color_type().0 == ColorType::GrayscaleAlpha {
            let pixels = self.ready.as_chunks().0.iter();
            self.ready = pixels.flat_map(|&[gray, alpha]| [gray, gray, gray, alpha]).collect();
        }
        self.taken = 0;
        Ok(())
    }
}

fn survey(path: &Path, fallback: Packing) -> Result<(Reader<BufReader<File>>, Sheet)> {
    let file = seekable(path)?;
    let mut reader = start(&file)?;
    let mut text = chunk(reader.info())?;
    if text.is_none() {
        // A text chunk may also follow the image.
        reader.finish()?;
        text = chunk(reader.info())?;
        reader = start(&file)?;
    }
    let (width, height) = reader.info().size();
    if text.is_none() {
        note!(
            "note: the PNG has no `{KEYWORD}` chunk, so it is read as {fallback} pairs, of shape ({height}, {width}, 2)"
        );
    }
    let has_alpha = matches!(reader.info().color_type, ColorType::Rgba | ColorType::GrayscaleAlpha);
    if !has_alpha && reader.info().trns.is_none() {
        note!("note: the PNG has no alpha, so the low byte of every second value is read as 255");
    }
    Ok((reader, Sheet::for_image(width, height, text.as_deref(), fallback)?))
}

fn start(file: &File) -> Result<Reader<BufReader<File>>> {
    let mut file = BufReader::new(file.try_clone()?);
    file.rewind()?;
    // By default a damaged text chunk is skipped, which would change the format in silence.
    let mut options = png::DecodeOptions::default();
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = Decoder::new_with_options(file, options);
    decoder.set_limits(png::Limits { bytes: DECODER_BYTES });
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    let header = decoder.read_header_info().context("it is no PNG, or a damaged one")?;
    let (width, height) = (u64::from(header.width), u64::from(header.height));
    check_size(width, height)?;
    ensure!(
        !header.interlaced || width * height <= MOST_INTERLACED_TEXELS,
        "{width}x{height} texels is past the limit of 2^26 for an interlaced PNG"
    );
    ensure!(header.bit_depth != BitDepth::Sixteen, "it has 16-bit channels, but texels have 8-bit");
    Ok(decoder.read_info()?)
}

fn chunk(info: &Info<'_>) -> Result<Option<String>> {
    let plain = info.uncompressed_latin1_text.iter().filter(|chunk| chunk.keyword == KEYWORD);
    let deflated = info.compressed_latin1_text.iter().filter(|chunk| chunk.keyword == KEYWORD);
    let unicode = info.utf8_text.iter().filter(|chunk| chunk.keyword == KEYWORD);
    let mut texts = plain
        .map(|chunk| Ok(chunk.text.clone()))
        .chain(deflated.cloned().map(|mut c| c.decompress_text().and_then(|()| c.get_text())))
        .chain(unicode.cloned().map(|mut c| c.decompress_text().and_then(|()| c.get_text())));
    Ok(texts.next().transpose()?)
}
