//! Texels from a PNG, however a lossless optimizer has stored them.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use png::{BitDepth, ColorType, Decoder, Info, Reader, Transformations};

use super::chunk::KEYWORD;
use super::sheet::check_size;
use super::{Coding, Flags, Image, Sheet, show_shape};

/// An interlaced image has no row ready before its last pass, so all of it is held in memory.
const MOST_INTERLACED_TEXELS: u64 = 1 << 26;

const DECODER_BYTES: usize = 256 << 20;

/// Reads a row at a time.
pub struct PngReader {
    /// What it holds.
    pub sheet: Sheet,
    /// What had to be guessed, for the user to be told.
    pub guesses: Vec<String>,
    /// Whether a top code is the top of the range only for lack of a step, and whether one was met.
    guesses_the_top: bool,
    met_the_top: bool,
    reader: Reader<BufReader<File>>,
    /// Decoded pixels, of which the first `taken` have been read.
    ready: Vec<[u8; 4]>,
    taken: usize,
    /// The upper half of a stacked image, which waits on disk.
    high_bytes: Option<BufReader<File>>,
}

impl PngReader {
    /// `flags` are for an image that does not describe itself. If it does, they must agree.
    ///
    /// # Errors
    /// If it is damaged, past the limits, or not what the flags say.
    pub fn open(file: &File, flags: &Flags) -> Result<Self> {
        let mut reader = start(file)?;
        let mut text = chunk(reader.info())?;
        if text.is_none() {
            // A text chunk may also follow the image.
            reader.finish()?;
            text = chunk(reader.info())?;
            reader = start(file)?;
        }
        let (info, mut guesses) = (reader.info(), Vec::new());
        let sheet = match &text {
            Some(text) => Sheet::from_chunk(text, info.size())?,
            None => flags.for_image(info.width, info.height)?,
        };
        ensure!(
            text.is_none() || agree(flags, &sheet),
            "the PNG says that it holds {}: leave out the flags, which say otherwise",
            match sheet.coding {
                Coding::Formats(packing) => packing.to_string(),
                _ => sheet.flags(),
            }
        );
        let is_gray = matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
        ensure!(
            info.bit_depth != BitDepth::Sixteen || (sheet.image == Image::Gray16 && is_gray),
            "it has 16-bit channels, but texels have 8-bit. If it is a height map, its image is gray16, and it needs a range"
        );
        if let (None, Coding::Formats(packing)) = (&text, sheet.coding) {
            guesses.push(format!(
                "the PNG has no `{KEYWORD}` chunk, so it is read as {packing} pairs, of shape {}",
                show_shape(&sheet.shape)
            ));
        }
        let has_alpha = matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha)
            || info.trns.is_some();
        if sheet.image == Image::Rgba && !has_alpha {
            let hint = if text.is_none() {
                ". If it is a terrain tile, its image is terrain-rgb or terrarium"
            } else {
                ""
            };
            guesses.push(format!(
                "the PNG has no alpha, so the low byte of every second value is read as 255{hint}"
            ));
        }
        let guesses_the_top =
            text.is_none() && flags.step.is_empty() && matches!(sheet.coding, Coding::Fitted(_));
        Ok(Self {
            sheet,
            guesses,
            guesses_the_top,
            met_the_top: false,
            reader,
            ready: Vec::new(),
            taken: 0,
            high_bytes: None,
        })
    }

    /// The next `count` texels.
    ///
    /// # Errors
    /// If it is damaged, or its pixels are not those of such an image.
    pub fn read(&mut self, count: usize) -> Result<Vec<u8>> {
        if self.sheet.is_stacked() && self.high_bytes.is_none() {
            let mut file =
                BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
            for _ in 0..self.sheet.height {
                self.texels(self.sheet.width as usize)?
                    .iter()
                    .try_for_each(|texel| file.write_all(&texel[..2]))?;
            }
            file.rewind()?;
            self.high_bytes = Some(BufReader::new(file.into_inner()?));
        }
        let mut texels = self.texels(count)?;
        if let Some(file) = &mut self.high_bytes {
            for texel in &mut texels {
                let mut high = [0; 2];
                file.read_exact(&mut high)?;
                *texel = [high[0], texel[0], high[1], texel[1]];
            }
        }
        let mut codes = texels.as_flattened().chunks_exact(4 / self.sheet.per_texel);
        self.met_the_top |= self.guesses_the_top && codes.any(|code| code[..2] == [0xff; 2]);
        Ok(texels.into_flattened())
    }

    /// Checks the checksums that follow the last row, and gives any last guess.
    ///
    /// # Errors
    /// If they are wrong.
    pub fn finish(mut self) -> Result<Option<String>> {
        self.reader.finish()?;
        let guess =
            "the top code is read as the top of the range. If it means no data, give the step too";
        Ok(self.met_the_top.then(|| guess.into()))
    }

    fn texels(&mut self, count: usize) -> Result<Vec<[u8; 4]>> {
        let mut texels = Vec::with_capacity(count);
        while texels.len() < count {
            if self.taken == self.ready.len() {
                (self.ready, self.taken) = (self.decode()?, 0);
            }
            let end = self.ready.len().min(self.taken + count - texels.len());
            texels.extend_from_slice(&self.ready[self.taken..end]);
            self.taken = end;
        }
        Ok(texels)
    }

    fn decode(&mut self) -> Result<Vec<[u8; 4]>> {
        let ((color, depth), image) = (self.reader.output_color_type(), self.sheet.image);
        let texel = |pixel: &[u8]| {
            let [r, g, b, a] = match (depth, pixel) {
                (BitDepth::Sixteen, &[high, low, ..]) => return Ok([high, low, 0, 0]),
                (_, &[gray, alpha]) => [gray, gray, gray, alpha],
                _ => pixel.try_into()?,
            };
            Ok(match image {
                Image::Rgba => [r, g, b, a],
                // Tile servers leave what they lack transparent.
                Image::TerrainRgb | Image::Terrarium if a == 0 => [0xff, 0xff, 0xff, 0],
                Image::TerrainRgb | Image::Terrarium => [r, g, b, 0],
                Image::Opaque if b == 0 => [r, g, 0, 0],
                // An optimizer keeps one byte if the two are always equal.
                Image::Gray16 if r == g && g == b => [r, g, 0, 0],
                _ => bail!("it has a pixel of ({r}, {g}, {b}), which no {image} image has"),
            })
        };
        let bytes = color.samples() * depth as usize / 8;
        if self.reader.info().interlaced {
            let mut whole = vec![0; self.reader.output_buffer_size().context("it is too large")?];
            self.reader.next_frame(&mut whole)?;
            return whole.chunks_exact(bytes).map(texel).collect();
        }
        self.reader
            .next_row()?
            .context("it is truncated")?
            .data()
            .chunks_exact(bytes)
            .map(texel)
            .collect()
    }
}

/// Whether each flag that was given says what the sheet does.
fn agree(flags: &Flags, sheet: &Sheet) -> bool {
    let is_the_image = flags.image.is_none_or(|image| image == sheet.image);
    let ranges = flags.range.as_deref().unwrap_or_default();
    is_the_image
        && match sheet.coding {
            Coding::Fitted(fits) => {
                flags.format.is_none()
                    && ranges
                        .iter()
                        .cycle()
                        .zip(fits)
                        .all(|(&[low, high], fit)| fit.range() == (low..=high))
                    && flags.step.iter().cycle().zip(fits).all(|(&step, fit)| fit.step() == step)
            }
            coding => {
                flags.range.is_none()
                    && flags.step.is_empty()
                    && flags.format.is_none_or(|format| coding == Coding::Formats(format))
            }
        }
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
