//! How an array lies in a PNG.

use anyhow::{Result, bail, ensure};

use super::{Coding, Image};
use sigmapack_arrays::directions::check_shape;
use sigmapack_arrays::messages::show_shape;
use sigmapack_gpu::codec::Direction;

const MOST_PIXELS: u64 = 1 << 30;
const MOST_COLUMNS: u64 = 1 << 24;

/// NumPy's own limit.
const MOST_DIMENSIONS: usize = 64;

/// The array's values fill a grid of texels in order, one or two to each, and zeros fill the rest.
/// Whatever the image is, a texel is four bytes: two 16-bit codes with their high bytes first, or
/// else the pixel itself.
#[derive(Clone, Debug)]
pub struct PngLayout {
    /// In texels.
    pub width: u32,
    /// Likewise. A stacked image has twice as many rows.
    pub height: u32,
    /// Of the array.
    pub shape: Vec<u64>,
    /// How its texels lie in pixels.
    pub image: Image,
    /// How its values become codes.
    pub coding: Coding,
    /// The values in a texel.
    pub per_texel: usize,
    /// Of RGBA: whether any value needs an alpha other than 255, if that is known.
    pub(super) uses_alpha: Option<bool>,
    /// Of one that is being read: the CRC-32 of its texels, if the file gives that.
    pub(super) checksum: Option<u32>,
    /// Of a fitted range that is being written: whether any value is missing.
    pub(super) has_gaps: bool,
    /// Of one that is being written with stochastic rounding.
    pub(super) seed: Option<u32>,
}

impl PngLayout {
    /// A field keeps its own width and height. In RGBA, any other array becomes a near square.
    pub(super) fn new(shape: &[u64], image: Image, coding: Coding) -> Result<Self> {
        let count = count_values(shape)?;
        let (width, height, per_texel) = match (image, shape) {
            (Image::Rgba | Image::Opaque | Image::Rg8, &[height, width, 2]) if count > 0 => {
                (width, height, 2)
            }
            (Image::Rgba, _) => {
                let texels = count.div_ceil(2).max(1);
                let width = (texels - 1).isqrt() + 1;
                (width, texels.div_ceil(width), 2)
            }
            (Image::Rg8, _) => {
                bail!("the rg8 image needs a shape of (H, W, 2), not {}", show_shape(shape))
            }
            (_, &[height, width] | &[height, width, 1] | &[1, height, width]) if count > 0 => {
                (width, height, 1)
            }
            _ => bail!(
                "the {image} image needs cells in a shape of (H, W){}, not {}",
                if image == Image::Opaque { " or (H, W, 2)" } else { "" },
                show_shape(shape)
            ),
        };
        check_size(width, height * if image == Image::Opaque { per_texel as u64 } else { 1 })?;
        Ok(Self {
            width: width as u32,
            height: height as u32,
            shape: shape.into(),
            image,
            coding,
            per_texel,
            uses_alpha: None,
            checksum: None,
            has_gaps: false,
            seed: None,
        })
    }

    /// Each row of a field is a row of the image, if it is a whole number of texels.
    pub(super) fn of_directions(shape: &[u64], format: Direction) -> Result<Self> {
        check_shape(format, shape)?;
        let (count, bytes) =
            (count_values(shape)? / format.numbers() as u64, format.bytes() as u64);
        let like = match *shape {
            [height, width, _] if count > 0 && (width * bytes).is_multiple_of(4) => {
                vec![height, width * bytes / 4, 2]
            }
            _ => vec![count * bytes / 2],
        };
        let per_texel = 4 * format.numbers() / format.bytes();
        Ok(Self {
            shape: shape.into(),
            per_texel,
            ..Self::new(&like, Image::Rgba, Coding::Directions(format))?
        })
    }

    /// Whether its high bytes lie above its low bytes.
    pub(super) fn is_stacked(&self) -> bool {
        self.image == Image::Opaque && self.per_texel == 2
    }

    /// The image's width and height.
    pub fn pixels(&self) -> (u32, u32) {
        (self.width, self.height << u32::from(self.is_stacked()))
    }

    /// In all.
    pub fn texels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// In all.
    pub fn values(&self) -> u64 {
        self.shape.iter().product()
    }
}

pub(super) fn check_size(width: u64, height: u64) -> Result<()> {
    ensure!(
        width <= MOST_COLUMNS && width.saturating_mul(height) <= MOST_PIXELS,
        "{width}x{height} pixels is past the limit for a PNG: 2^30 in all, and 2^24 in a row"
    );
    Ok(())
}

/// Refuses a shape whose products could overflow, even around a zero.
pub fn count_values(shape: &[u64]) -> Result<u64> {
    let bytes = shape.iter().try_fold(128u64, |bytes, &length| bytes.checked_mul(length.max(1)));
    ensure!(
        bytes.is_some() && shape.len() <= MOST_DIMENSIONS,
        "its shape is past the limits of 64 dimensions and 2^57 values"
    );
    Ok(shape.iter().product())
}
