//! A TIFF's strips or tiles, each decompressed to its end, so that its checksum is checked.

use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, bail, ensure};
use ruzstd::decoding::StreamingDecoder;
use tempfile::SpooledTempFile;
use tiff::decoder::ChunkType;
use tiff::tags::{ByteOrder, Tag};

use super::Tiff;
use crate::read::npy::{Number, Stored};

/// PackBits makes no more of a byte than this.
const MOST_PACKBITS_GAIN: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Compression {
    None,
    Deflate,
    Lzw,
    PackBits,
    Zstd,
}

/// What was taken from each sample before it was compressed.
#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// The sample before it, as an integer.
    Horizontal,
    /// The byte before it, once the row's bytes were sorted by their rank in a sample.
    Float,
}

pub struct Chunks {
    /// Of each, with its padding: columns, and rows.
    pub size: [usize; 2],
    pub bands: usize,
    /// One, unless each band has chunks of its own.
    pub planes: usize,
    pub stored: Stored,
    tiff: Tiff,
    /// Each one's offset and length in the file.
    places: Vec<(u64, u64)>,
    compression: Compression,
    predictor: Predictor,
}

/// Where a chunk's rows wait.
pub struct Unpacked {
    pub start: u64,
    pub row_bytes: usize,
    /// Whether they are native samples already.
    is_decoded: bool,
}

impl Chunks {
    pub fn new(mut tiff: Tiff) -> Result<Self> {
        let mut tag = |tag| {
            let values = tiff.find_tag_unsigned_vec::<u16>(tag)?.unwrap_or(vec![1]);
            ensure!(
                values.iter().all(|value| *value == values[0]),
                "its bands are of different types"
            );
            values.first().copied().context("a tag of it is empty")
        };
        let (bands, is_planar) =
            (tag(Tag::SamplesPerPixel)?.into(), tag(Tag::PlanarConfiguration)? == 2);
        let (number, bits) = match (tag(Tag::SampleFormat)?, tag(Tag::BitsPerSample)?) {
            (1, bits @ (8 | 16 | 32 | 64)) => (Number::Unsigned, bits),
            (2, bits @ (8 | 16 | 32 | 64)) => (Number::Signed, bits),
            (3, bits @ (16 | 32 | 64)) => (Number::Float, bits),
            _ => bail!("its samples are not real numbers of 8, 16, 32 or 64 bits"),
        };
        let compression = match tag(Tag::Compression)? {
            1 => Compression::None,
            5 => Compression::Lzw,
            8 | 32946 => Compression::Deflate,
            32773 => Compression::PackBits,
            50000 | 34926 => Compression::Zstd,
            other => {
                let known = [
                    (7, "JPEG"),
                    (34887, "LERC"),
                    (34925, "LZMA"),
                    (50001, "WebP"),
                    (50002, "JPEG XL"),
                ];
                let name = known
                    .iter()
                    .find(|it| it.0 == other)
                    .map_or(format!("method {other}"), |it| it.1.into());
                bail!(
                    "it is compressed by {name}, which is not read: `gdal_translate -co COMPRESS=DEFLATE` converts it"
                )
            }
        };
        // libtiff heeds the tag only with the compressions that gain by it.
        let predictor = match (tag(Tag::Predictor)?, compression) {
            (1, _) | (_, Compression::None) => Predictor::None,
            (2, _) => Predictor::Horizontal,
            (3, _) => Predictor::Float,
            (other, _) => bail!("it has predictor {other}, which is not read"),
        };
        ensure!(tag(Tag::FillOrder)? == 1, "its bits are in reverse order, which is not read");
        let [offsets, lengths] = match tiff.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let places = tiff.get_tag_u64_vec(offsets)?.into_iter().zip(tiff.get_tag_u64_vec(lengths)?);
        let (width, height) = tiff.chunk_dimensions();
        let height =
            if offsets == Tag::StripOffsets { height.min(tiff.dimensions()?.1) } else { height };
        let big_endian = tiff.byte_order() == ByteOrder::BigEndian;
        Ok(Self {
            size: [width as usize, height as usize],
            bands,
            planes: if is_planar { bands } else { 1 },
            stored: Stored { number, size: usize::from(bits / 8), big_endian },
            tiff,
            places: places.collect(),
            compression,
            predictor,
        })
    }

    /// Adds at least the first `rows` of a chunk to those that are `held`. None if a sparse file leaves it out.
    pub fn unpack(
        &mut self,
        index: usize,
        rows: usize,
        held: &mut SpooledTempFile,
    ) -> Result<Option<Unpacked>> {
        let &(offset, length) =
            self.places.get(index).context("it lists too few strips or tiles")?;
        if length == 0 {
            return Ok(None);
        }
        let row_bytes = self.size[0] * self.bands / self.planes * self.stored.size;
        let [needed, whole] = [rows, self.size[1]].map(|rows| rows as u64 * row_bytes as u64);
        let (start, file) = (held.stream_position()?, self.tiff.inner());
        let is_there = offset.saturating_add(length) <= file.get_ref().metadata()?.len();
        ensure!(is_there, "it is truncated: a strip or a tile lies past its end");
        file.seek(SeekFrom::Start(offset))?;
        // The crate's own decoder is the only one for PackBits, which has no checksum to miss.
        if self.compression == Compression::PackBits {
            ensure!(needed <= MOST_PACKBITS_GAIN * length, "a strip or a tile is cut short");
            let mut samples =
                self.tiff.read_chunk(index as u32).context("its compression is damaged")?;
            held.write_all(samples.as_buffer(0).as_bytes())?;
            let row_bytes =
                row_bytes / self.size[0] * self.tiff.chunk_data_dimensions(index as u32).0 as usize;
            return Ok(Some(Unpacked { start, row_bytes, is_decoded: true }));
        }
        let mut sink = Sink { kept: BufWriter::new(held), count: 0, needed, whole };
        let source = file.take(if self.compression == Compression::None {
            length.min(needed)
        } else {
            length
        });
        decompress(self.compression, source, &mut sink).context("a strip or a tile is damaged")?;
        ensure!(sink.count >= needed, "a strip or a tile is cut short");
        sink.flush()?;
        Ok(Some(Unpacked { start, row_bytes, is_decoded: false }))
    }

    /// Of one row of a chunk.
    pub fn values(&self, chunk: &Unpacked, row: &mut [u8]) -> Vec<f64> {
        let (Stored { number, size, big_endian }, samples) =
            (self.stored, self.bands / self.planes);
        match self.predictor {
            _ if chunk.is_decoded => return Stored::native(number, size).decode(row),
            Predictor::None => {}
            Predictor::Horizontal => {
                for at in (samples * size..row.len()).step_by(size) {
                    let mut carry = 0;
                    for byte in
                        (0..size).map(|rank| at + if big_endian { size - 1 - rank } else { rank })
                    {
                        carry += u16::from(row[byte]) + u16::from(row[byte - samples * size]);
                        (row[byte], carry) = (carry as u8, carry >> 8);
                    }
                }
            }
            Predictor::Float => {
                (samples..row.len())
                    .for_each(|at| row[at] = row[at].wrapping_add(row[at - samples]));
                let (count, row) = (row.len() / size, &*row);
                let bytes =
                    (0..count).flat_map(|at| (0..size).map(move |rank| row[rank * count + at]));
                return Stored { big_endian: true, ..self.stored }.decode(&Vec::from_iter(bytes));
            }
        }
        self.stored.decode(row)
    }
}

fn decompress(
    compression: Compression,
    mut source: impl BufRead,
    sink: &mut Sink<'_>,
) -> Result<()> {
    match compression {
        Compression::None | Compression::PackBits => _ = io::copy(&mut source, sink)?,
        Compression::Deflate => _ = io::copy(&mut flate2::bufread::ZlibDecoder::new(source), sink)?,
        Compression::Lzw => {
            let mut decoder =
                weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
            decoder.into_stream(sink).decode(source).status?;
        }
        Compression::Zstd => {
            let mut frame = StreamingDecoder::new(source)?;
            io::copy(&mut frame, sink)?;
            let (stated, found) =
                (frame.decoder.get_checksum_from_data(), frame.decoder.get_calculated_checksum());
            ensure!(stated.is_none() || stated == found, "its checksum is wrong");
        }
    }
    Ok(())
}

/// Keeps the bytes that are `needed`, and takes no more than a `whole` chunk has.
struct Sink<'a> {
    kept: BufWriter<&'a mut SpooledTempFile>,
    count: u64,
    needed: u64,
    whole: u64,
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.needed.saturating_sub(self.count).min(bytes.len() as u64);
        self.count += bytes.len() as u64;
        if self.count > self.whole {
            return Err(io::Error::other("it holds more samples than it has room for"));
        }
        self.kept.write_all(&bytes[..room as usize]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.kept.flush()
    }
}
