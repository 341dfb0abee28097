//! Binds the codecs to textures.

use super::dispatch::{Attachments, Dispatch};
use super::pipelines::Pipelines;
use super::wgpu;
use crate::codec::Packing;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::signature::Scalar;
use crate::shader::interface::Resource;
use crate::shader::launch::Launch;

/// A rectangle of a texture's first mip level. A `&Texture` converts to the whole of it.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    texture: &'a wgpu::Texture,
    origin: [u32; 2],
    size: [u32; 2],
}

impl<'a> Region<'a> {
    /// The `[width, height]` texels from `[x, y]`.
    pub fn new(texture: &'a wgpu::Texture, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { texture, origin, size }
    }

    /// Whether the texels are `Rgba8Uint`, if they can be bound at all.
    fn check(&self, id: &str, usage: wgpu::TextureUsages) -> Result<bool> {
        use wgpu::TextureFormat::{Rgba8Uint, Rgba8Unorm};
        let Self { texture, origin, size } = *self;
        let (format, extent) = (texture.format(), [texture.width(), texture.height()]);
        let outside = |i: usize| u64::from(origin[i]) + u64::from(size[i]) > u64::from(extent[i]);
        let (kind, cause) = if format.remove_srgb_suffix() != format {
            let cause =
                format!("is {format:?}, and the sRGB curve would change its bytes: use Rgba8Unorm");
            (ErrorKind::Texture, cause)
        } else if ![Rgba8Unorm, Rgba8Uint].contains(&format) {
            (ErrorKind::Texture, format!("is {format:?}, but must be Rgba8Unorm or Rgba8Uint"))
        } else if texture.sample_count() > 1 {
            (ErrorKind::Texture, "is multisampled, and resolving it would blend its bytes".into())
        } else if texture.dimension() != wgpu::TextureDimension::D2
            || texture.depth_or_array_layers() > 1
        {
            (ErrorKind::Texture, "must be 2D, with one layer".into())
        } else if !texture.usage().contains(usage) {
            let names: String = usage.iter_names().map(|(name, _)| name).collect();
            (ErrorKind::Usage, format!("lacks {names} usage"))
        } else if outside(0) || outside(1) {
            let cause = format!("is {extent:?} texels, too small for {size:?} from {origin:?}");
            (ErrorKind::Length, cause)
        } else {
            return Ok(format == Rgba8Uint);
        };
        Err(kind.because(format!("{id}: the texture {cause}")))
    }

    /// Saturates at a count that no binding can hold.
    fn texels(&self) -> u32 {
        self.size[0].saturating_mul(self.size[1])
    }
}

impl<'a> From<&'a wgpu::Texture> for Region<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::new(texture, [0, 0], [texture.width(), texture.height()])
    }
}

impl Pipelines {
    /// Packs one `[f32; 2]` of `pairs` into each texel of `target`, row by row.
    ///
    /// # Errors
    /// Unless the texture is `Rgba8Unorm` or `Rgba8Uint`, 2D, single-sampled, has
    /// `STORAGE_BINDING` usage and contains the region; and as [`bind`](Self::bind) for `pairs`.
    pub fn bind_pack<'a>(
        &self,
        packing: Packing,
        pairs: wgpu::BufferBinding<'_>,
        target: impl Into<Region<'a>>,
    ) -> Result<Dispatch> {
        self.bind_texture(&Kernel::pack(packing), pairs, target)
    }

    /// Unpacks each texel of `source`, row by row, into one `[f32; 2]` of `pairs`.
    ///
    /// # Errors
    /// As [`bind_pack`](Self::bind_pack), but the texture needs `TEXTURE_BINDING` usage.
    pub fn bind_unpack<'a>(
        &self,
        packing: Packing,
        source: impl Into<Region<'a>>,
        pairs: wgpu::BufferBinding<'_>,
    ) -> Result<Dispatch> {
        self.bind_texture(&Kernel::unpack(packing), pairs, source)
    }

    /// As [`bind_pack`](Self::bind_pack) or [`bind_unpack`](Self::bind_unpack), for such a
    /// `kernel` whose `pairs` have a [`View`](crate::View).
    ///
    /// # Errors
    /// As those; and if `kernel` has no texels.
    pub fn bind_texture<'a>(
        &self,
        kernel: &Kernel,
        pairs: wgpu::BufferBinding<'_>,
        texels: impl Into<Region<'a>>,
    ) -> Result<Dispatch> {
        let region = texels.into();
        self.bind_texels(kernel, region.texels(), &pairs, region)
    }

    /// For the first `count` texels of `region`.
    #[doc(hidden)]
    pub fn bind_texels(
        &self,
        kernel: &Kernel,
        count: u32,
        pairs: &wgpu::BufferBinding<'_>,
        region: Region<'_>,
    ) -> Result<Dispatch> {
        let Some(texels) =
            kernel.signature().ports.iter().position(|port| port.scalar == Scalar::U8)
        else {
            let cause = format!("{} has no texels: it is {}", kernel.id(), kernel.signature());
            return Err(ErrorKind::Argument.because(cause));
        };
        let packs = kernel.signature().is_output(texels);
        let usage = if packs {
            wgpu::TextureUsages::STORAGE_BINDING
        } else {
            wgpu::TextureUsages::TEXTURE_BINDING
        };
        let uint = region.check(&kernel.id(), usage)?;
        let view = region.texture.create_view(&wgpu::TextureViewDescriptor {
            mip_level_count: Some(1),
            ..Default::default()
        });
        let kind = if packs {
            Resource::StorageTexture { uint }
        } else {
            Resource::SampledTexture { uint }
        };
        let mut ports = Attachments::default();
        self.attach_buffer(kernel, count, &[(1 - texels, pairs)], &mut ports)?;
        ports.add(kernel, [(texels, 0)], kind, wgpu::BindingResource::TextureView(&view));
        let launch =
            Launch { count, origin: region.origin, width: region.size[0], ..Launch::default() };
        self.dispatch(kernel, launch, ports, None)
    }
}
