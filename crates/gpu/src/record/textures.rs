//! Binds the codecs to textures.

use super::dispatch::{Attachments, Dispatch};
use super::pipelines::Pipelines;
use super::wgpu;
use crate::codec::{ByteOrder, CodecCall, Direction, Format, Packing};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::call::Call;
use crate::kernel::signature::Scalar;
use crate::shader::interface::Resource;
use crate::shader::launch::Launch;
use crate::shader::texels::{Channel, Dimension, Texels};

/// Each with what its channels hold, their bits, and how many it has.
const FORMATS: &[(wgpu::TextureFormat, Channel, usize, usize)] = {
    use Channel::{Float, Snorm, Uint, Unorm};
    use wgpu::TextureFormat as F;
    &[
        (F::Rgba8Unorm, Unorm, 8, 4),
        (F::Rgba8Uint, Uint, 8, 4),
        (F::R32Uint, Uint, 32, 1),
        (F::R16Uint, Uint, 16, 1),
        (F::Rg16Uint, Uint, 16, 2),
        (F::Rgba16Uint, Uint, 16, 4),
        (F::R16Float, Float, 16, 1),
        (F::Rg16Float, Float, 16, 2),
        (F::Rgba16Float, Float, 16, 4),
        (F::R16Unorm, Unorm, 16, 1),
        (F::Rg16Unorm, Unorm, 16, 2),
        (F::Rgba16Unorm, Unorm, 16, 4),
        (F::R16Snorm, Snorm, 16, 1),
        (F::Rg16Snorm, Snorm, 16, 2),
        (F::Rgba16Snorm, Snorm, 16, 4),
    ]
};

/// A rectangle of a texture. A `&Texture` converts to the whole of its first mip level.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    texture: &'a wgpu::Texture,
    /// Its origin and size, unless it is the whole level.
    rectangle: Option<[[u32; 2]; 2]>,
    layer: Option<u32>,
    mip_level: u32,
}

impl<'a> Region<'a> {
    /// The `[width, height]` texels from `[x, y]`.
    pub fn new(texture: &'a wgpu::Texture, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { rectangle: Some([origin, size]), ..texture.into() }
    }

    /// Chooses a layer of an array texture, or a slice of a 3D one. Such a texture needs it.
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Chooses a mip level, in whose texels the rectangle is counted.
    #[must_use]
    pub fn mip_level(self, mip_level: u32) -> Self {
        Self { mip_level, ..self }
    }

    /// Of its mip level: the width, the height, and the layers or slices.
    fn extent(&self) -> [u32; 3] {
        let size =
            self.texture.size().mip_level_size(self.mip_level.min(31), self.texture.dimension());
        [size.width, size.height, size.depth_or_array_layers]
    }

    fn rectangle(&self) -> [[u32; 2]; 2] {
        self.rectangle.unwrap_or([[0; 2], [self.extent()[0], self.extent()[1]]])
    }

    /// Saturates at a count that no binding can hold.
    fn texels(&self) -> u32 {
        self.rectangle()[1][0].saturating_mul(self.rectangle()[1][1])
    }

    fn check(&self, kernel: &Kernel, is_written: bool) -> Result<Texels> {
        use wgpu::TextureUsages as Usage;
        let (texture, [origin, size], extent) = (self.texture, self.rectangle(), self.extent());
        let (format, usage) = (
            texture.format(),
            if is_written { Usage::STORAGE_BINDING } else { Usage::TEXTURE_BINDING },
        );
        let refuse = |kind: ErrorKind, cause: String| {
            Err(kind.because(format!("{}: the texture {cause}", kernel.id())))
        };
        let Some(&(_, channel, bits, channels)) = FORMATS.iter().find(|known| known.0 == format)
        else {
            let cause = match format.remove_srgb_suffix() == format {
                true => {
                    "but must be Rgba8Unorm or Rgba8Uint, R32Uint, or of 16-bit channels that are not Sint"
                }
                false => "and the sRGB curve would change its bytes: use Rgba8Unorm",
            };
            return refuse(ErrorKind::Texture, format!("is {format:?}, {cause}"));
        };
        let (is_big_endian, meaning) = codes_of(kernel);
        let outside = |i: usize| u64::from(origin[i]) + u64::from(size[i]) > u64::from(extent[i]);
        let (kind, cause) = if bits == 16 && channel != Channel::Uint && channel != meaning {
            (
                ErrorKind::Texture,
                format!(
                    "is {format:?}, which would give these codes other values: use a Uint format"
                ),
            )
        } else if texture.sample_count() > 1 {
            (ErrorKind::Texture, "is multisampled, and resolving it would blend its bytes".into())
        } else if texture.dimension() == wgpu::TextureDimension::D1 {
            (ErrorKind::Texture, "must be 2D or 3D".into())
        } else if extent[2] > 1 && self.layer.is_none() {
            (
                ErrorKind::Texture,
                format!("has {} layers: name one layer with `Region::layer`", extent[2]),
            )
        } else if !texture.usage().contains(usage) {
            (
                ErrorKind::Usage,
                format!(
                    "lacks {} usage",
                    String::from_iter(usage.iter_names().map(|(name, _)| name))
                ),
            )
        } else if self.mip_level >= texture.mip_level_count() {
            (ErrorKind::Length, format!("has no mip level {}", self.mip_level))
        } else if let Some(layer) = self.layer.filter(|&layer| layer >= extent[2]) {
            (ErrorKind::Length, format!("has no layer {layer}"))
        } else if outside(0) || outside(1) {
            (
                ErrorKind::Length,
                format!("is {:?} texels, too small for {size:?} from {origin:?}", &extent[..2]),
            )
        } else {
            let dimension = match texture.dimension() {
                wgpu::TextureDimension::D3 => Dimension::Solid,
                _ if extent[2] > 1 => Dimension::Layered,
                _ => Dimension::Flat,
            };
            return Ok(Texels { channel, bits, channels, dimension, is_big_endian, is_written });
        };
        refuse(kind, cause)
    }
}

impl<'a> From<&'a wgpu::Texture> for Region<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self { texture, rectangle: None, layer: None, mip_level: 0 }
    }
}

/// Whether a kernel's codes have their high bytes first, and the 16-bit channel that they are made for.
fn codes_of(kernel: &Kernel) -> (bool, Channel) {
    match *kernel.call() {
        Call::Codec(CodecCall::Pack(packing, _) | CodecCall::Unpack(packing)) => {
            let channel = match packing.formats() {
                [Format::F16, Format::F16] => Channel::Float,
                [Format::Unorm16, Format::Unorm16] => Channel::Unorm,
                [Format::Snorm16, Format::Snorm16] => Channel::Snorm,
                _ => Channel::Uint,
            };
            (packing.byte_order() == ByteOrder::Rgba, channel)
        }
        Call::Codec(CodecCall::PackDirection(format) | CodecCall::UnpackDirection(format)) => {
            (false, if format == Direction::Oct16 { Channel::Snorm } else { Channel::Uint })
        }
        _ => (true, Channel::Unorm),
    }
}

pub(super) fn binding_type(texels: Texels) -> wgpu::BindingType {
    let view_dimension = view_dimension(texels);
    let own = (texels.channel, texels.bits, texels.channels);
    match FORMATS.iter().find(|known| (known.1, known.2, known.3) == own) {
        Some(&(format, ..)) if texels.is_written => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension,
        },
        _ => {
            let sample_type = match texels.channel {
                Channel::Uint => wgpu::TextureSampleType::Uint,
                _ => wgpu::TextureSampleType::Float { filterable: false },
            };
            wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
        }
    }
}

fn view_dimension(texels: Texels) -> wgpu::TextureViewDimension {
    use wgpu::TextureViewDimension::{D2, D2Array, D3};
    [D2, D2Array, D3][texels.dimension as usize]
}

impl Pipelines {
    /// Packs each `[f32; 2]` of `pairs` into `target`, row by row.
    ///
    /// A pair fills one texel of `Rgba8Unorm`, `Rgba8Uint` or `R32Uint`, with its bytes in the packing's order.
    /// With 16-bit channels, each number has a channel, so a pair may be half a texel or two texels.
    /// `Uint` channels take any format, `Float` ones `f16`, `Unorm` ones `unorm16` or a fitted range, and
    /// `Snorm` ones `snorm16` or `oct16`.
    ///
    /// # Errors
    /// Unless the texture has such a format, is single-sampled, has `STORAGE_BINDING` usage and contains
    /// the region; if it is of floats or norms that are not the packing's format; and as
    /// [`bind`](Self::bind) for `pairs`.
    pub fn bind_pack<'a>(
        &self,
        packing: Packing,
        pairs: wgpu::BufferBinding<'_>,
        target: impl Into<Region<'a>>,
    ) -> Result<Dispatch> {
        self.bind_texture(&Kernel::pack(packing), pairs, target)
    }

    /// Unpacks `source`, row by row, into each `[f32; 2]` of `pairs`.
    ///
    /// # Errors
    /// If the texture lacks `TEXTURE_BINDING` usage, or for any other reason that [`bind_pack`](Self::bind_pack) gives.
    pub fn bind_unpack<'a>(
        &self,
        packing: Packing,
        source: impl Into<Region<'a>>,
        pairs: wgpu::BufferBinding<'_>,
    ) -> Result<Dispatch> {
        self.bind_texture(&Kernel::unpack(packing), pairs, source)
    }

    /// Binds any codec `kernel` whose codes are four bytes, between a buffer of its numbers and a
    /// texture of its codes. Its numbers may have a [`View`](crate::View).
    ///
    /// # Errors
    /// If `kernel` has no texels, or for any reason that [`bind_pack`](Self::bind_pack) gives.
    pub fn bind_texture<'a>(
        &self,
        kernel: &Kernel,
        pairs: wgpu::BufferBinding<'_>,
        texels: impl Into<Region<'a>>,
    ) -> Result<Dispatch> {
        self.bind_texels(kernel, u32::MAX, &pairs, texels.into())
    }

    /// For at most `limit` items of `region`.
    #[doc(hidden)]
    pub fn bind_texels(
        &self,
        kernel: &Kernel,
        limit: u32,
        pairs: &wgpu::BufferBinding<'_>,
        region: Region<'_>,
    ) -> Result<Dispatch> {
        let Some(port) = kernel
            .signature()
            .ports
            .iter()
            .position(|port| port.scalar == Scalar::U8 && port.bytes() == 4)
        else {
            let cause = format!("{} has no texels: it is {}", kernel.id(), kernel.signature());
            return Err(ErrorKind::Argument.because(cause));
        };
        let texels = region.check(kernel, kernel.signature().is_output(port))?;
        let count = (u64::from(region.texels()) * texels.bytes() as u64)
            .div_ceil(4)
            .min(limit.into()) as u32;
        let view = region.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(view_dimension(texels)),
            base_mip_level: region.mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let mut ports = Attachments::default();
        self.attach_buffer(kernel, count, &[(1 - port, pairs)], &mut ports)?;
        ports.add(
            kernel,
            [(port, 0)],
            Resource::Texture(texels),
            wgpu::BindingResource::TextureView(&view),
        );
        let ([origin, [width, _]], layer) = (region.rectangle(), region.layer.unwrap_or(0));
        let launch =
            Launch { count, origin, width, layer, texels: region.texels(), ..Launch::default() };
        self.dispatch(kernel, launch, ports, None)
    }
}
