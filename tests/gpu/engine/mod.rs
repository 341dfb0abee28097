//! The engine layer's tests, compiled once for each wgpu.

#![allow(clippy::duplicate_mod, reason = "one source tests every wgpu version")]

#[cfg(feature = "wgpu-29")]
#[path = "."]
mod wgpu_29 {
    use sigmapack::wgpu_29 as layer;
    use std::convert::identity as mapped;
    mod buffers;
    mod frames;
    mod hardware_codes;
    #[cfg(feature = "raster")]
    mod images;
    mod ranges;
    mod rig;
    mod textures;
    mod views;
    super::texture_descriptor!();
}

#[cfg(feature = "wgpu-30")]
#[path = "."]
mod wgpu_30 {
    use super::mapped;
    use sigmapack::wgpu_30 as layer;
    mod buffers;
    mod frames;
    mod hardware_codes;
    #[cfg(feature = "raster")]
    mod images;
    mod ranges;
    mod rig;
    mod textures;
    mod views;
    super::texture_descriptor!();
}

#[path = "."]
mod wgpu_31 {
    use super::mapped;
    use sigmapack::wgpu_31 as layer;
    mod buffers;
    mod frames;
    mod hardware_codes;
    #[cfg(feature = "raster")]
    mod images;
    mod ranges;
    mod rig;
    mod textures;
    mod views;
    super::texture_descriptor!(texture_binding_view_dimension: None);
}

fn mapped<View>(view: Result<View, impl std::fmt::Debug>) -> View {
    view.unwrap()
}

macro_rules! texture_descriptor {
    ($($field:ident: $value:expr),*) => {
        fn texture_descriptor(width: u32, height: u32) -> layer::wgpu::TextureDescriptor<'static> {
            use layer::wgpu::{self, TextureUsages as Usage};
            wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING,
                view_formats: &[],
                $($field: $value),*
            }
        }
    };
}
use texture_descriptor;
