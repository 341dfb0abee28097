//! A packed image, as a shader reads it.

use bytemuck::{Pod, Zeroable};

use super::{Direction, Fit, Packing};
use crate::error::{ErrorKind, Result};

/// How to read a texture whose codes are fitted to a range. Its bytes are WGSL's `SpRaster`, so put it in a uniform
/// buffer as it is, and pass it to `sp_raster_sample`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Raster {
    /// The value of code 0, for each component.
    pub low: [f32; 2],
    /// From one code's value to the next.
    pub quantum: [f32; 2],
    /// The code of a missing value, or 65,536 if there is none.
    pub nodata: [u32; 2],
    /// How codes lie in texels: one of the library's constants, such as `SP_RGBA_IMAGE`.
    pub image: u32,
    /// WGSL rounds the struct's size up to a multiple of 8.
    pub padding: u32,
}

/// For the texels that [`Kernel::pack_fitted`](crate::Kernel::pack_fitted) writes.
impl From<[Fit; 2]> for Raster {
    fn from(fits: [Fit; 2]) -> Self {
        Self {
            low: fits.map(|fit| *fit.range().start() as f32),
            quantum: fits.map(|fit| fit.step() as f32),
            nodata: fits.map(|fit| 65536 - u32::from(fit.has_nodata())),
            ..Self::zeroed()
        }
    }
}

/// What the texels of a [`PackedImage`] mean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Values over a range, for `sp_raster_load` and `sp_raster_sample`.
    Raster(Raster),
    /// Two codes of 16-bit formats, for `sp_texel_decode` and `sp_sample_bilinear`.
    Pairs(Packing),
    /// The bytes of directions' codes, in order.
    Directions(Direction),
}

/// The texels of an `Rgba8Unorm` texture, with what they mean. `sigmapack::raster` reads one from a file's bytes,
/// and the `create_texture` of each `wgpu_*` module uploads it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedImage {
    /// The texels in a row.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Each texel's R, G, B and A, row by row from the top.
    pub texels: Vec<[u8; 4]>,
    /// How a shader is to decode them.
    pub meaning: Meaning,
}

impl PackedImage {
    /// The struct with which a shader samples this image.
    ///
    /// # Errors
    /// If its codes are of a 16-bit format or of directions, and so have no range.
    pub fn raster(&self) -> Result<Raster> {
        let (format, function) = match self.meaning {
            Meaning::Raster(raster) => return Ok(raster),
            Meaning::Pairs(packing) => (packing.to_string(), "sp_sample_bilinear".into()),
            Meaning::Directions(format) => (format.to_string(), format!("sp_{format}_decode")),
        };
        Err(ErrorKind::Argument.because(format!(
            "the image holds {format}, which has no range: read it with `{function}`"
        )))
    }
}
