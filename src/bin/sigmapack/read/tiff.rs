//! A TIFF of one band or two, with its gaps as NaN.

use std::fs::File;
use std::io::{BufReader, Write};

use anyhow::{Context, Result, ensure};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::npy::{Number, Stored};
use super::{Input, Spool};

/// A row of strips or tiles is held in memory.
const MOST_HELD_VALUES: u64 = 1 << 27;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

type Tiff = Decoder<BufReader<File>>;

pub fn read(file: File) -> Result<Input> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (1 << 30, 1 << 30);
    let mut tiff = Decoder::new(BufReader::new(file))?.with_limits(limits);
    check_other_images(&mut tiff)?;
    let (bands, (width, height)) = (check_meaning(&mut tiff)?, tiff.dimensions()?);
    let (chunk_width, chunk_height) = tiff.chunk_dimensions();
    ensure!(
        u64::from(width) * u64::from(chunk_height.min(height))
            <= MOST_HELD_VALUES / u64::from(bands),
        "a row of its strips or tiles is past the limit of 2^27 values: `gdal_translate -co TILED=YES` converts it"
    );
    let nodata = tiff.find_tag(Tag::GdalNodata)?.map(|text| text.into_string()).transpose()?;
    let nodata = nodata.map(|text| text.trim_matches(['\0', ' ']).parse()).transpose();
    let nodata = nodata.context("its no-data tag is no number")?;
    let planes =
        if tiff.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(2u16) { bands } else { 1 };

    // By chunks, since the crate's reader of whole images panics on bands that are tiled apart.
    let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
    let (row_values, mut spool) = ((width * bands) as usize, Spool::default());
    for y in 0..down {
        let mut rows = vec![0.0; chunk_height.min(height - y * chunk_height) as usize * row_values];
        for (plane, x) in (0..planes).flat_map(|plane| (0..across).map(move |x| (plane, x))) {
            let values = read_chunk(&mut tiff, (plane * down + y) * across + x, nodata)?;
            let length = (chunk_width.min(width - x * chunk_width) * bands / planes) as usize;
            ensure!(
                values.len() >= length * (rows.len() / row_values),
                "a strip or a tile is cut short"
            );
            for (row, piece) in rows.chunks_exact_mut(row_values).zip(values.chunks_exact(length)) {
                let places = row[(x * chunk_width * bands + plane) as usize..].iter_mut();
                places
                    .step_by(planes as usize)
                    .zip(piece)
                    .for_each(|(place, value)| *place = *value);
            }
        }
        spool.write_all(bytemuck::cast_slice(&rows))?;
    }
    let shape = [height, width, bands].map(u64::from)[..1 + bands as usize].into();
    Ok(Input::new(shape, Stored::native(Number::Float, 8), spool.finish()?))
}

fn read_chunk(tiff: &mut Tiff, index: u32, nodata: Option<f64>) -> Result<Vec<f64>> {
    let mut samples = tiff.read_chunk(index).context(
        "its compression is damaged, or is none of Deflate, LZW and PackBits: `gdal_translate -co COMPRESS=DEFLATE` converts it",
    )?;
    // The tag's text may have more digits than an f32, or fewer.
    let is_single = matches!(samples, DecodingResult::F32(_));
    let nodata = nodata.map(|value| if is_single { f64::from(value as f32) } else { value });
    let mut values = stored_as(&samples).decode(samples.as_buffer(0).as_bytes());
    values.iter_mut().filter(|value| Some(**value) == nodata).for_each(|gap| *gap = f64::NAN);
    Ok(values)
}

/// Overviews may follow the image, but a mask or another page would be lost.
fn check_other_images(tiff: &mut Tiff) -> Result<()> {
    while tiff.more_images() {
        let next = tiff.next_image();
        let kind = next.and_then(|()| tiff.find_tag_unsigned::<u32>(Tag::NewSubfileType));
        ensure!(
            kind.is_ok_and(|kind| kind == Some(1)),
            "it has a mask or a second page: `gdalwarp -dstnodata nan -ot Float32` makes one image with gaps"
        );
    }
    Ok(tiff.seek_to_image(0)?)
}

/// Gives the number of bands, if the samples are the values themselves.
fn check_meaning(tiff: &mut Tiff) -> Result<u32> {
    let bands = tiff.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1);
    ensure!(
        matches!(bands, 1 | 2),
        "it has {bands} bands, and a field has one or two: choose them with `gdal_translate -b`"
    );
    let extras = tiff.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    ensure!(
        tiff.find_tag_unsigned(Tag::PhotometricInterpretation)? == Some(1u16)
            && extras.iter().all(|&meaning| meaning == 0),
        "it is a picture, with a palette, an alpha band or white for zero, and no grid of numbers"
    );
    let metadata = tiff.find_tag(GDAL_METADATA)?.map(|text| text.into_string()).transpose()?;
    ensure!(
        metadata.is_none_or(
            |text| !text.contains(r#"role="scale""#) && !text.contains(r#"role="offset""#)
        ),
        "its samples have a scale or an offset: apply them with `gdal_translate -unscale -ot Float64`"
    );
    let depths = tiff.find_tag_unsigned_vec::<u16>(Tag::BitsPerSample)?.unwrap_or(vec![1]);
    ensure!(
        depths.iter().all(|bits| matches!(bits, 8 | 16 | 32 | 64)),
        "its samples are not of 8, 16, 32 or 64 bits"
    );
    for tag in [Tag::StripByteCounts, Tag::TileByteCounts] {
        let lengths = tiff.find_tag_unsigned_vec::<u64>(tag)?.unwrap_or_default();
        ensure!(!lengths.contains(&0), "it is sparse: `gdal_translate` writes it in full");
    }
    Ok(bands)
}

fn stored_as(samples: &DecodingResult) -> Stored {
    use DecodingResult as D;
    let (number, size) = match samples {
        D::U8(_) => (Number::Unsigned, 1),
        D::U16(_) => (Number::Unsigned, 2),
        D::U32(_) => (Number::Unsigned, 4),
        D::U64(_) => (Number::Unsigned, 8),
        D::I8(_) => (Number::Signed, 1),
        D::I16(_) => (Number::Signed, 2),
        D::I32(_) => (Number::Signed, 4),
        D::I64(_) => (Number::Signed, 8),
        D::F16(_) => (Number::Float, 2),
        D::F32(_) => (Number::Float, 4),
        D::F64(_) => (Number::Float, 8),
    };
    Stored::native(number, size)
}
