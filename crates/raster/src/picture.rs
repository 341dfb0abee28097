//! Rows of pixels from a PNG or a lossless WebP.

use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};
use image_webp::WebPDecoder;
use png::{BitDepth, ColorType, Decoder, Info, Reader, Transformations};

use super::chunk::KEYWORD;
use super::layout::check_size;
use super::store::{Reading, Stored};

/// An interlaced PNG or a WebP has no row ready before its end, so all of it is held in memory.
const MOST_WHOLE_PIXELS: u64 = 1 << 26;

const DECODER_BYTES: usize = 256 << 20;

pub(super) struct Picture {
    pub size: (u32, u32),
    pub has_alpha: bool,
    pub is_gray: bool,
    /// Whether it is a grey with alpha, which is how GDAL writes any two bands.
    pub has_two_bands: bool,
    pub is_16_bit: bool,
    /// Whether it is a 16-bit grey whose white is transparent.
    pub marks_the_top_code: bool,
    /// That of our chunk.
    pub text: Option<String>,
    source: Source,
}

enum Source {
    Png(Box<Reader<Box<dyn Reading>>>),
    Webp(Box<WebPDecoder<Box<dyn Reading>>>),
}

impl Picture {
    pub fn open(file: &Stored) -> Result<Self> {
        match file.open()?.fill_buf()? {
            [0xff, 0xd8, 0xff, ..] => bail!(
                "it is a JPEG, whose lossy compression has changed the numbers: get it as a PNG or a lossless WebP"
            ),
            start if start.get(8..12) == Some(b"WEBP") => Self::webp(file),
            _ => Self::png(file),
        }
    }

    fn png(file: &Stored) -> Result<Self> {
        let mut reader = start_png(file)?;
        let mut text = chunk(reader.info())?;
        if text.is_none() {
            // A text chunk may also follow the image.
            reader.finish()?;
            text = chunk(reader.info())?;
            reader = start_png(file)?;
        }
        let (info, color) = (reader.info(), reader.info().color_type);
        Ok(Self {
            size: info.size(),
            has_alpha: matches!(color, ColorType::Rgba | ColorType::GrayscaleAlpha)
                || info.trns.is_some(),
            is_gray: matches!(color, ColorType::Grayscale | ColorType::GrayscaleAlpha),
            has_two_bands: color == ColorType::GrayscaleAlpha,
            is_16_bit: info.bit_depth == BitDepth::Sixteen,
            marks_the_top_code: color == ColorType::Grayscale
                && info.trns.as_deref() == Some(&[0xff; 2]),
            text,
            source: Source::Png(reader.into()),
        })
    }

    fn webp(file: &Stored) -> Result<Self> {
        let mut decoder = WebPDecoder::new(file.open()?).context("it is a damaged WebP")?;
        ensure!(
            !decoder.is_lossy(),
            "it is a lossy WebP, whose compression has changed the numbers: get it as a PNG or a lossless WebP"
        );
        ensure!(!decoder.is_animated(), "it is an animated WebP: save one frame");
        let (width, height) = decoder.dimensions();
        check_whole(width.into(), height.into(), "a WebP")?;
        Ok(Self {
            size: (width, height),
            has_alpha: decoder.has_alpha(),
            is_gray: false,
            has_two_bands: false,
            is_16_bit: false,
            marks_the_top_code: false,
            text: None,
            source: Source::Webp(decoder.into()),
        })
    }

    /// The next rows, and the bytes of a pixel. That is grey and alpha, RGB or RGBA.
    pub fn next_rows(&mut self) -> Result<(Vec<u8>, usize)> {
        Ok(match &mut self.source {
            Source::Webp(decoder) => {
                let mut whole = vec![0; decoder.output_buffer_size().context("it is too large")?];
                decoder.read_image(&mut whole).context("it is a damaged WebP")?;
                (whole, 3 + usize::from(self.has_alpha))
            }
            Source::Png(reader) => {
                let (color, depth) = reader.output_color_type();
                let mut rows;
                if reader.info().interlaced {
                    rows = vec![0; reader.output_buffer_size().context("it is too large")?];
                    reader.next_frame(&mut rows)?;
                } else {
                    rows = reader.next_row()?.context("it is truncated")?.data().into();
                }
                (rows, color.samples() * depth as usize / 8)
            }
        })
    }

    /// Checks the checksums that follow the last row.
    pub fn finish(self) -> Result<()> {
        match self.source {
            Source::Png(mut reader) => Ok(reader.finish()?),
            Source::Webp(_) => Ok(()),
        }
    }
}

fn check_whole(width: u64, height: u64, kind: &str) -> Result<()> {
    ensure!(
        width * height <= MOST_WHOLE_PIXELS,
        "{width}x{height} texels is past the limit of 2^26 for {kind}"
    );
    Ok(())
}

fn start_png(file: &Stored) -> Result<Reader<Box<dyn Reading>>> {
    // By default a damaged text chunk is skipped, which would change the format in silence.
    let mut options = png::DecodeOptions::default();
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = Decoder::new_with_options(file.open()?, options);
    decoder.set_limits(png::Limits { bytes: DECODER_BYTES });
    let header = decoder.read_header_info().context("it is no PNG, or a damaged one")?;
    let (width, height) = (u64::from(header.width), u64::from(header.height));
    // RGB that has no transparent colour is taken as it lies.
    let is_rgb = (header.color_type, header.bit_depth) == (ColorType::Rgb, BitDepth::Eight);
    check_size(width, height)?;
    if header.interlaced {
        check_whole(width, height, "an interlaced PNG")?;
    }
    let alpha = if is_rgb { Transformations::IDENTITY } else { Transformations::ALPHA };
    decoder.set_transformations(Transformations::EXPAND | alpha);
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
