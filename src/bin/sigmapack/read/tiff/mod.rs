//! A TIFF of one band or two, with its gaps as NaN.
//!
//! The `tiff` crate reads the tags. Its own reader of samples stops short of a chunk's checksum, fails on
//! some tiles in LZW, and holds a whole strip in memory, so `chunks` hands those to the decompressors.

mod chunks;
mod meaning;

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::SpooledTempFile;
use tiff::decoder::Decoder;

use super::npy::{Number, Stored};
use super::{Input, Spool};
use chunks::Chunks;

/// A row of strips or tiles that is larger waits on disk.
const MOST_HELD_BYTES: usize = 32 << 20;

type Tiff = Decoder<BufReader<File>>;

pub fn read(file: File, path: &Path) -> Result<Input> {
    let mut tiff = Decoder::new(BufReader::new(file))?;
    meaning::check(&mut tiff, path)?;
    let (nodata, (width, height)) = (meaning::nodata(&mut tiff, path)?, tiff.dimensions()?);
    let mut chunks = Chunks::new(tiff)?;
    let (Chunks { bands, planes, stored, .. }, [chunk_width, chunk_height]) =
        (&chunks, chunks.size);
    let (bands, planes, stored, width, height) =
        (*bands, *planes, *stored, width as usize, height as usize);
    ensure!(
        width.max(chunk_width) <= 1 << 24
            && width as u64 * height as u64 <= 1 << 30
            && chunk_height <= 1 << 30,
        "it is {width}x{height} in chunks of {chunk_width}x{chunk_height}, which is past the limit of 2^30 pixels, \
         and of 2^24 in a row"
    );
    // The tag's text may have more digits than an f32, or fewer.
    let is_single = stored.number == Number::Float && stored.size == 4;
    let nodata = nodata.map(|value| if is_single { f64::from(value as f32) } else { value });

    let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
    let (mut held, mut spool) = (SpooledTempFile::new(MOST_HELD_BYTES), Spool::default());
    let (mut bytes, mut row) = (Vec::new(), Vec::new());
    for y in 0..down {
        let rows = chunk_height.min(height - y * chunk_height);
        let places = (0..planes).flat_map(|plane| (0..across).map(move |x| (plane, x)));
        held.rewind()?;
        let unpack = |(plane, x)| chunks.unpack((plane * down + y) * across + x, rows, &mut held);
        let unpacked = places.clone().map(unpack).collect::<Result<Vec<_>>>()?;
        for line in 0..rows {
            // A chunk that a sparse file leaves out holds no data, or else zeros.
            row.clear();
            row.resize(width * bands, if nodata.is_some() { f64::NAN } else { 0.0 });
            for ((plane, x), chunk) in places.clone().zip(&unpacked) {
                let Some(chunk) = chunk else { continue };
                bytes.resize(chunk.row_bytes, 0);
                held.seek(SeekFrom::Start(chunk.start + line as u64 * chunk.row_bytes as u64))?;
                held.read_exact(&mut bytes).context("cannot read a temporary file")?;
                let places = row[x * chunk_width * bands + plane..].iter_mut().step_by(planes);
                for (place, value) in places.zip(chunks.values(chunk, &mut bytes)) {
                    *place = if Some(value) == nodata { f64::NAN } else { value };
                }
            }
            spool.write_all(bytemuck::cast_slice(&row))?;
        }
    }
    let shape = [height, width, bands].map(|length| length as u64)[..1 + bands].into();
    Ok(Input::new(shape, Stored::native(Number::Float, 8), spool.finish()?))
}
