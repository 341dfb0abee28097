//! Binds the codecs to textures.

use super::{Dispatch, Pipelines, wgpu};
use crate::codec::Packing;
use crate::kernel::Scalar;
use crate::shader::entry::{Resource, Slot};
use crate::shader::launch::Launch;
use crate::{ErrorKind, Kernel, Result};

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
        let target = target.into();
        self.bind_texture(&Kernel::pack(packing), target.texels(), &pairs, target)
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
        let source = source.into();
        self.bind_texture(&Kernel::unpack(packing), source.texels(), &pairs, source)
    }

    /// For a kernel between one buffer and the first `count` texels of `region`.
    pub(super) fn bind_texture(
        &self,
        kernel: &Kernel,
        count: u32,
        buffer: &wgpu::BufferBinding<'_>,
        region: Region<'_>,
    ) -> Result<Dispatch> {
        use wgpu::BindingResource::{Buffer, TextureView};
        let (input, output) = (kernel.0.inputs()[0], kernel.0.outputs()[0]);
        let packs = output.scalar == Scalar::Channel;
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
        let reads = |resource| Slot { port: input, resource, is_output: false };
        let writes = |resource| Slot { port: output, resource, is_output: true };
        let ports = if packs {
            let pairs = self.items(kernel, &input, buffer, count)?;
            vec![
                (reads(Resource::ReadOnlyBuffer), Buffer(pairs)),
                (writes(Resource::StorageTexture { uint }), TextureView(&view)),
            ]
        } else {
            let pairs = self.items(kernel, &output, buffer, count)?;
            vec![
                (reads(Resource::SampledTexture { uint }), TextureView(&view)),
                (writes(Resource::Buffer), Buffer(pairs)),
            ]
        };
        let launch =
            Launch { count, origin: region.origin, width: region.size[0], ..Launch::default() };
        self.dispatch(kernel, launch, ports, None)
    }
}
