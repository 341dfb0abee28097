//! Compiles `gpu/` once for each wgpu. All that differs between them is here.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

/// The items of one version. The fields are those that it adds to a texture.
macro_rules! version {
    ($module:ident $(, $field:ident: $value:expr)*) => {
        pub use gpu::executor::lend;
        use sigmapack_gpu::$module as engine;
        use engine::wgpu;

        fn texture_descriptor(size: wgpu::Extent3d, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
            wgpu::TextureDescriptor {
                label: Some("sigmapack"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
                $($field: $value),*
            }
        }
    };
}

#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu_29 {
    mod gpu;
    version!(wgpu_29);
}

#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    mod gpu;
    version!(wgpu_30);
}

#[path = "."]
pub mod wgpu_31 {
    mod gpu;
    version!(wgpu_31, texture_binding_view_dimension: None);

    pub(crate) use gpu::executor::describe;
}
