//! Any image's texels, as `shaders/codec_raster.wgsl` reads them from an `Rgba8Unorm` texture.

use bytemuck::Zeroable;
use sigmapack_gpu::codec::{Meaning, PackedImage, Raster};

use super::{Coding, Image, PngLayout};

/// The library's constants.
const RGBA: u32 = 0;
const OPAQUE: u32 = 1;
const STACKED: u32 = 2;
const TERRAIN_RGB: u32 = 5;
const TERRARIUM: u32 = 6;
const RG8: u32 = 7;
const RGB24: u32 = 8;

pub(super) struct Texture {
    image: PackedImage,
    /// The lower half of a stacked image.
    low_bytes: Vec<[u8; 4]>,
}

impl Texture {
    /// `nodata` is a value that the reader says is a gap.
    pub fn new(layout: &PngLayout, nodata: Option<f64>) -> Self {
        let image = match layout.image {
            Image::Rgba => RGBA,
            Image::Opaque if layout.is_stacked() => STACKED,
            Image::Opaque | Image::Gray16 => OPAQUE,
            Image::TerrainRgb => TERRAIN_RGB,
            Image::Terrarium => TERRARIUM,
            Image::Rg8 => RG8,
            Image::Rgb24 => RGB24,
        };
        let meaning = match layout.coding {
            Coding::Formats(packing) => Meaning::Pairs(packing),
            Coding::Directions(format) => Meaning::Directions(format),
            Coding::Heights => Meaning::Raster(Raster { image, ..Raster::zeroed() }),
            Coding::Scaled(scales) => Meaning::Raster(Raster {
                low: scales.map(|scale| scale.low as f32),
                quantum: scales.map(|scale| scale.step as f32),
                image,
                ..Raster::zeroed()
            }),
            Coding::Fitted(fits) => {
                let mut raster = Raster { image, ..fits.into() };
                for (code, fit) in
                    raster.nodata.iter_mut().zip(fits).filter(|(_, fit)| !fit.has_nodata())
                {
                    let named = nodata.filter(|value| fit.range().contains(value));
                    *code = named.map_or(*code, |value| fit.encode(value).into());
                }
                Meaning::Raster(raster)
            }
        };
        let (width, height) = layout.pixels();
        Self {
            image: PackedImage { width, height, texels: Vec::new(), meaning },
            low_bytes: Vec::new(),
        }
    }

    /// The `values` tell the gaps. Each gets the code for one if there is that, and otherwise an alpha of zero.
    pub fn append(&mut self, texels: &[[u8; 4]], values: &[f64]) {
        let Meaning::Raster(Raster { image, nodata, .. }) = self.image.meaning else {
            return self.image.texels.extend(texels);
        };
        let has_pairs = matches!(image, RGBA | STACKED);
        for (mut texel, cell) in
            texels.iter().copied().zip(values.chunks(values.len() / texels.len()))
        {
            let mut alpha = u8::MAX;
            for half in (0..cell.len()).filter(|&half| cell[half].is_nan()) {
                match u16::try_from(nodata[half]) {
                    Ok(code) if has_pairs => {
                        texel[2 * half..][..2].copy_from_slice(&code.to_be_bytes())
                    }
                    _ => alpha = 0,
                }
            }
            let [r, g, b, a] = texel;
            self.image.texels.push(match image {
                RGBA => texel,
                STACKED => [r, b, 0, alpha],
                _ => [r, g, b, alpha],
            });
            self.low_bytes.extend((image == STACKED).then_some([g, a, 0, alpha]));
        }
    }

    pub fn finish(mut self) -> PackedImage {
        self.image.texels.append(&mut self.low_bytes);
        self.image
    }
}
