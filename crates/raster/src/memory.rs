//! Whole images as bytes, for a Rust program.

use std::rc::Rc;

use sigmapack_arrays::messages::{Refusal, show_shape};
use sigmapack_cpu::Job;
use sigmapack_gpu::codec::PackedImage;
use sigmapack_gpu::{Error, ErrorKind, Result};

use super::options::{Options, in_rust};
use super::texture::Texture;
use super::{Container, Packer, Sink, Stored, Unpacker, Values};

/// The texels that are decoded at a time. They stay in the cache, and hold whole directions.
const PIECE: u64 = 1 << 13;

/// The numbers in an image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Array {
    /// The dimensions, such as `[rows, columns]` or `[rows, columns, 2]`.
    pub shape: Vec<usize>,
    /// Each value, with the last dimension running fastest. A gap is NaN.
    pub values: Vec<f64>,
}

/// An image file, and what it lost of its array.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Written {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The largest error of any value but NaN.
    pub worst_error: f64,
    /// A sentence for each kind of value that a format or a range which you named could not hold.
    pub warnings: Vec<String>,
}

/// Reads the numbers in a PNG or a lossless WebP.
///
/// # Errors
/// If it is damaged or past the limits, or if neither it nor the `options` say what its pixels mean.
pub fn read_values(file: &[u8], options: &Options) -> Result<Array> {
    let read = || {
        let mut image = Unpacker::open(&Stored::Memory(file.into()), &options.0)?;
        let (shape, mut values) =
            (image.layout.shape.iter().map(|&it| it as usize).collect(), Vec::new());
        for count in pieces(image.layout.texels()) {
            values.extend(image.read(count, false, run)??);
        }
        image.finish().map(|()| Array { shape, values })
    };
    read().map_err(refusal)
}

/// Reads a PNG or a lossless WebP as the texels of a texture, with what they mean.
///
/// # Errors
/// If it is damaged or past the limits, or if neither it nor the `options` say what its pixels mean. A
/// [fill](Options::fill) is refused too, since a shader is told of each gap.
pub fn read_texels(file: &[u8], options: &Options) -> Result<PackedImage> {
    let read = || {
        anyhow::ensure!(
            options.0.fill.is_none(),
            "texels keep their gaps, and a shader sees them as a coverage of zero: leave out `--fill`"
        );
        let mut image = Unpacker::open(&Stored::Memory(file.into()), &options.0)?;
        let mut texture = Texture::new(&image.layout, options.0.nodata);
        for count in pieces(image.layout.texels()) {
            let (texels, values) = image.read_texels(count, run)?;
            texture.append(&texels, &values);
        }
        image.finish().map(|()| texture.finish())
    };
    read().map_err(refusal)
}

/// Packs an array of this `shape` into a PNG that describes itself. The last dimension runs fastest.
///
/// # Errors
/// If the values do not fill the shape, or the options do not go together; or if values would be lost, and no
/// option says that they may be.
pub fn write_png<T: Copy + Into<f64>>(
    values: &[T],
    shape: &[usize],
    options: &Options,
) -> Result<Written> {
    write(&mut Slice(values, shape), values.len(), options, Container::Png)
}

/// Packs heights of shape `[rows, columns]` into a lossless WebP, as a tile server keeps them. The `options` name
/// [`Terrarium`](crate::Image::Terrarium) or [`TerrainRgb`](crate::Image::TerrainRgb), and a reader must name it too.
///
/// # Errors
/// If they name another image, or a side is over 16,383; and wherever [`write_png`] would fail.
pub fn write_webp<T: Copy + Into<f64>>(
    values: &[T],
    shape: &[usize],
    options: &Options,
) -> Result<Written> {
    write(&mut Slice(values, shape), values.len(), options, Container::Webp)
}

struct Slice<'a, T>(&'a [T], &'a [usize]);

impl<T: Copy + Into<f64>> Values for Slice<'_, T> {
    fn shape(&self) -> Vec<u64> {
        self.1.iter().map(|&length| length as u64).collect()
    }

    fn read(&mut self, first: u64, count: usize) -> anyhow::Result<Vec<f64>> {
        Ok(self.0[first as usize..][..count].iter().map(|&value| value.into()).collect())
    }
}

fn write(
    values: &mut dyn Values,
    count: usize,
    options: &Options,
    container: Container,
) -> Result<Written> {
    let shape = values.shape();
    if super::count_values(&shape).map_err(refusal)? != count as u64 {
        let cause = format!("{count} values do not have the shape {}", show_shape(&shape));
        return Err(ErrorKind::Length.because(cause));
    }
    let memory = Rc::default();
    let packed = Packer::new(values, &options.0, container)
        .and_then(|packer| packer.write(Sink::Memory(Rc::clone(&memory)), run))
        .map_err(refusal)?;
    let warnings =
        packed.warnings.iter().map(|it| in_rust(&it.at(&format!("value {}", it.tally.first))));
    Ok(Written {
        bytes: memory.take().into_inner(),
        worst_error: packed.worst_error,
        warnings: warnings.collect(),
    })
}

fn pieces(texels: u64) -> impl Iterator<Item = usize> {
    (0..texels).step_by(PIECE as usize).map(move |first| PIECE.min(texels - first) as usize)
}

fn run(mut job: Job<'_>) -> anyhow::Result<()> {
    Ok(job.run_serial()?)
}

fn refusal(error: anyhow::Error) -> Error {
    let place = error.downcast_ref().map(|it: &Refusal| format!("value {}: ", it.index));
    ErrorKind::Image.because(in_rust(&format!("{}{error:#}", place.unwrap_or_default())))
}
