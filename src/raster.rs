//! Packed images, from and to the bytes of a PNG or a lossless WebP.
//!
//! ```
//! use sigmapack::raster::{self, Options};
//!
//! let heights = [852.0, 1040.5, f32::NAN, 2475.0];
//! let png = raster::write_png(&heights, &[2, 2], &Options::new().step(0.5))?.bytes;
//!
//! let array = raster::read_values(&png, &Options::new())?;
//! assert!(array.shape == [2, 2] && array.values[1] == 1040.5 && array.values[2].is_nan());
//!
//! // For `create_texture`, and for the shader's `SpRaster`.
//! let image = raster::read_texels(&png, &Options::new())?;
//! assert_eq!((image.width, image.raster()?.low[0]), (2, 852.0));
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! Someone else's tile does not describe itself, so name its kind: `Options::new().image(Image::Terrarium)`.

#[doc(inline)]
pub use sigmapack_gpu::codec::{Meaning, PackedImage, Raster};
#[doc(inline)]
pub use sigmapack_raster::{
    Array, Image, Options, Written, read_texels, read_values, write_png, write_webp,
};
