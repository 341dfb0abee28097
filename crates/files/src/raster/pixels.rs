//! Texels from a PNG, however a lossless optimizer has stored them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use png::{BitDepth, ColorType, Decoder, Info, Reader, Transformations};

use super::chunk::KEYWORD;
use super::layout::check_size;
use super::{Image, PngLayout};

/// An interlaced image has no row ready before its last pass, so all of it is held in memory.
const MOST_INTERLACED_TEXELS: u64 = 1 << 26;

const DECODER_BYTES: usize = 256 << 20;

/// A texel, and whether its pixel is transparent where that means a gap.
type Cell = ([u8; 4], bool);

/// Reads a row at a time.
pub(super) struct Pixels {
    reader: Reader<BufReader<File>>,
    /// Decoded pixels, of which the first `taken` have been read.
    ready: Vec<Cell>,
    taken: usize,
    /// The upper half of a stacked image, which waits on disk.
    high_bytes: Option<BufReader<File>>,
}

impl Pixels {
    /// Also gives the text of our chunk, if it has one.
    pub fn open(file: &File) -> Result<(Self, Option<String>)> {
        let mut reader = start(file)?;
        let mut text = chunk(reader.info())?;
        if text.is_none() {
            // A text chunk may also follow the image.
            reader.finish()?;
            text = chunk(reader.info())?;
            reader = start(file)?;
        }
        Ok((Self { reader, ready: Vec::new(), taken: 0, high_bytes: None }, text))
    }

    pub fn size(&self) -> (u32, u32) {
        self.reader.info().size()
    }

    pub fn has_alpha(&self) -> bool {
        let info = self.reader.info();
        matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha)
            || info.trns.is_some()
    }

    /// Whether it is a 16-bit grey whose white is transparent.
    pub fn marks_the_top_code(&self) -> bool {
        let info = self.reader.info();
        info.color_type == ColorType::Grayscale && info.trns.as_deref() == Some(&[0xff; 2])
    }

    pub fn check_depth(&self, image: Image) -> Result<()> {
        let info = self.reader.info();
        let is_gray = matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
        ensure!(
            info.bit_depth != BitDepth::Sixteen || (image == Image::Gray16 && is_gray),
            "it has 16-bit channels, but texels have 8-bit. If it is a height map, give `--image gray16` and its range"
        );
        Ok(())
    }

    /// The next `count` texels, and whether each is a gap for being transparent.
    pub fn read(&mut self, layout: &PngLayout, count: usize) -> Result<(Vec<[u8; 4]>, Vec<bool>)> {
        if layout.is_stacked() && self.high_bytes.is_none() {
            let mut file =
                BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
            for _ in 0..layout.height {
                for (texel, is_clear) in self.cells(layout.image, layout.width as usize)? {
                    file.write_all(&[texel[0], texel[1], is_clear.into()])?;
                }
            }
            file.rewind()?;
            self.high_bytes = Some(BufReader::new(file.into_inner()?));
        }
        let mut cells = self.cells(layout.image, count)?;
        if let Some(file) = &mut self.high_bytes {
            for (texel, is_clear) in &mut cells {
                let mut high = [0; 3];
                file.read_exact(&mut high)?;
                (*texel, *is_clear) =
                    ([high[0], texel[0], high[1], texel[1]], *is_clear || high[2] != 0);
            }
        }
        Ok(cells.into_iter().unzip())
    }

    /// Checks the checksums that follow the last row.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.reader.finish()?)
    }

    fn cells(&mut self, image: Image, count: usize) -> Result<Vec<Cell>> {
        let mut cells = Vec::with_capacity(count);
        while cells.len() < count {
            if self.taken == self.ready.len() {
                (self.ready, self.taken) = (self.decode(image)?, 0);
            }
            let end = self.ready.len().min(self.taken + count - cells.len());
            cells.extend_from_slice(&self.ready[self.taken..end]);
            self.taken = end;
        }
        Ok(cells)
    }

    fn decode(&mut self, image: Image) -> Result<Vec<Cell>> {
        let (color, depth) = self.reader.output_color_type();
        let cell = |pixel: &[u8]| {
            let [r, g, b, a] = match (depth, pixel) {
                (BitDepth::Sixteen, &[high, low, ref alpha @ ..]) => {
                    return Ok(([high, low, 0, 0], alpha == [0, 0]));
                }
                (_, &[gray, alpha]) => [gray, gray, gray, alpha],
                _ => pixel.try_into()?,
            };
            let texel = match image {
                Image::Rgba => return Ok(([r, g, b, a], false)),
                // The colour under a transparent pixel is anything.
                _ if a == 0 => [0; 4],
                Image::TerrainRgb | Image::Terrarium => [r, g, b, 0],
                Image::Opaque if b == 0 => [r, g, 0, 0],
                // An optimizer keeps one byte if the two are always equal.
                Image::Gray16 if r == g && g == b => [r, g, 0, 0],
                _ => bail!("it has a pixel of ({r}, {g}, {b}), which no {image} image has"),
            };
            Ok((texel, a == 0))
        };
        let bytes = color.samples() * depth as usize / 8;
        if self.reader.info().interlaced {
            let mut whole = vec![0; self.reader.output_buffer_size().context("it is too large")?];
            self.reader.next_frame(&mut whole)?;
            return whole.chunks_exact(bytes).map(cell).collect();
        }
        self.reader
            .next_row()?
            .context("it is truncated")?
            .data()
            .chunks_exact(bytes)
            .map(cell)
            .collect()
    }
}

fn start(file: &File) -> Result<Reader<BufReader<File>>> {
    let mut file = BufReader::new(file.try_clone()?);
    file.rewind()?;
    ensure!(
        file.fill_buf()?.get(8..12) != Some(b"WEBP"),
        "it is a WebP, which is not read: if it is lossless, convert it with `dwebp tile.webp -o tile.png`"
    );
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
