//! Texels as a PNG or a WebP, byte for byte.

use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, ensure};
use image_webp::WebPEncoder;
use png::text_metadata::{EncodableTextChunk, TEXtChunk};
use png::{BitDepth, ColorType};
use tempfile::SpooledTempFile;

use super::chunk::KEYWORD;
use super::{Image, PngLayout, Sink};

const CHUNK_BYTES: usize = 1 << 20;

/// The highest level saves a few percent, and takes many times as long: too long beyond a tile's size.
const MOST_SQUEEZED_PIXELS: u64 = 1 << 19;

/// The kind of file that is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Png,
    /// Lossless, and with no metadata, as map tiles are.
    Webp,
}

impl Container {
    /// By a file's extension, in any letter case.
    pub fn named(extension: &str) -> Option<Self> {
        [("png", Self::Png), ("webp", Self::Webp)]
            .into_iter()
            .find_map(|(own, it)| own.eq_ignore_ascii_case(extension).then_some(it))
    }

    pub(super) fn check_image(self, image: Option<Image>) -> Result<()> {
        ensure!(
            self == Self::Png || image.is_some_and(Image::is_terrain),
            "a WebP has no place for a range or a format, so it is for heights: give `--image terrarium` or \
             `--image terrain-rgb`, or write a PNG"
        );
        Ok(())
    }

    pub(super) fn check_size(self, PngLayout { width, height, .. }: &PngLayout) -> Result<()> {
        ensure!(
            self == Self::Png || (*width.max(height) < 1 << 14 && width * height <= 1 << 26),
            "{width}x{height} pixels is past the limit for a WebP, which is 16,383 on a side and 2^26 in all: write a PNG"
        );
        Ok(())
    }
}

pub(super) enum Writer {
    Png(Box<PngWriter>),
    /// Its encoder needs all the pixels at once.
    Webp(Sink, Vec<u8>),
}

impl Writer {
    pub fn new(file: Sink, layout: &PngLayout, container: Container) -> Result<Self> {
        Ok(match container {
            Container::Png => Self::Png(PngWriter::new(file, layout)?.into()),
            Container::Webp => Self::Webp(file, Vec::new()),
        })
    }

    /// Adds the next texels.
    pub fn append(&mut self, texels: &[u8]) -> Result<()> {
        match self {
            Self::Png(writer) => writer.append(texels)?,
            Self::Webp(_, pixels) => {
                pixels.extend(texels.chunks_exact(4).flat_map(|texel| &texel[..3]))
            }
        }
        Ok(())
    }

    /// After the last of them.
    pub fn finish(self, layout: &PngLayout) -> Result<()> {
        match self {
            Self::Png(writer) => writer.finish(layout),
            Self::Webp(mut file, pixels) => {
                let mut bytes = Vec::new();
                WebPEncoder::new(&mut bytes).encode(
                    &pixels,
                    layout.width,
                    layout.height,
                    image_webp::ColorType::Rgb8,
                )?;
                Ok(file.write_all(&bytes)?)
            }
        }
    }
}

/// Writes as texels come.
pub(super) struct PngWriter {
    stream: png::StreamWriter<'static, Watched>,
    errors: Receiver<io::Error>,
    /// The first so many bytes of a texel are its pixel.
    pixel_bytes: usize,
    /// The lower half of a stacked image, which waits for the upper.
    low_bytes: Option<BufWriter<SpooledTempFile>>,
    checksum: crc32fast::Hasher,
    /// The file, and where its text chunk starts. That is written again once the checksum is known.
    chunk_place: (Sink, u64),
}

/// The encoder writes its last chunks as it is dropped, and ignores any error then.
struct Watched(Sink, Sender<io::Error>);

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
) -> Result<T> {
    errors.try_recv().map_or(result.map_err(Into::into), |error| Err(error.into()))
}

impl PngWriter {
    /// Writes the header and the text chunk.
    fn new(mut file: Sink, layout: &PngLayout) -> Result<Self> {
        let (color, depth, pixel_bytes) = match layout.image {
            Image::Rgba => (ColorType::Rgba, BitDepth::Eight, 4),
            Image::Rg8 | Image::Rgb24 if layout.has_gaps => (ColorType::Rgba, BitDepth::Eight, 4),
            Image::Gray16 => (ColorType::Grayscale, BitDepth::Sixteen, 2),
            _ => (ColorType::Rgb, BitDepth::Eight, 3),
        };
        let ((sender, errors), (width, height)) = (channel(), layout.pixels());
        let mut encoder = png::Encoder::new(Watched(file.clone(), sender), width, height);
        encoder.set_color(color);
        encoder.set_depth(depth);
        let is_small = u64::from(width) * u64::from(height) <= MOST_SQUEEZED_PIXELS;
        encoder.set_compression(if is_small {
            png::Compression::High
        } else {
            png::Compression::Balanced
        });
        if layout.image == Image::Gray16 && layout.has_gaps {
            encoder.set_trns(&[0xff; 2][..]);
        }
        let mut writer = check(encoder.write_header(), &errors)?;
        let chunk_start = file.stream_position()?;
        check(writer.write_text_chunk(&TEXtChunk::new(KEYWORD, layout.chunk(0)?)), &errors)?;
        let stream = writer.into_stream_writer_with_size(CHUNK_BYTES);
        let low_bytes = layout.is_stacked().then(|| file.scratch());
        Ok(Self {
            stream: check(stream, &errors)?,
            errors,
            pixel_bytes,
            low_bytes: low_bytes.map(BufWriter::new),
            checksum: crc32fast::Hasher::new(),
            chunk_place: (file, chunk_start),
        })
    }

    fn append(&mut self, texels: &[u8]) -> Result<()> {
        self.checksum.update(texels);
        let texels = texels.as_chunks::<4>().0.iter();
        let pixels: Vec<_> = match &mut self.low_bytes {
            Some(file) => {
                file.write_all(&Vec::from_iter(
                    texels.clone().flat_map(|texel| [texel[1], texel[3], 0]),
                ))?;
                texels.flat_map(|texel| [texel[0], texel[2], 0]).collect()
            }
            None => texels.flat_map(|texel| &texel[..self.pixel_bytes]).copied().collect(),
        };
        check(self.stream.write_all(&pixels), &self.errors)
    }

    fn finish(mut self, layout: &PngLayout) -> Result<()> {
        if let Some(mut file) = self.low_bytes {
            file.rewind()?;
            check(
                io::copy(
                    &mut BufReader::new(file.into_inner().map_err(io::IntoInnerError::into_error)?),
                    &mut self.stream,
                ),
                &self.errors,
            )?;
        }
        check(self.stream.finish(), &self.errors)?;
        let (mut file, start) = self.chunk_place;
        file.seek(SeekFrom::Start(start))?;
        Ok(TEXtChunk::new(KEYWORD, layout.chunk(self.checksum.finalize())?).encode(&mut file)?)
    }
}
