//! Compiles `record/` and `batch/gpu/` once for each wgpu. All that differs between them is here.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

/// The items of one version. The fields are those that it adds to a texture.
macro_rules! engine_layer {
    ($wgpu:ident $(, $field:ident: $value:expr)*) => {
        /// The wgpu that this module is built on.
        pub use $wgpu as wgpu;

        #[cfg(feature = "batch")]
        pub use gpu::executor::lend;
        pub use record::dispatch::Dispatch;
        pub use record::pipelines::Pipelines;
        pub use record::textures::Region;

        #[cfg(feature = "batch")]
        fn texture_descriptor(
            size: wgpu::Extent3d,
            format: wgpu::TextureFormat,
            usage: wgpu::TextureUsages,
        ) -> wgpu::TextureDescriptor<'static> {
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

/// Records kernels into your own compute pass, on wgpu 29. Start at [`Pipelines`](wgpu_29::Pipelines).
#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu_29 {
    #[cfg(feature = "batch")]
    #[path = "batch/gpu/mod.rs"]
    mod gpu;
    mod record;

    engine_layer!(wgpu29);

    fn mapped<View>(view: View) -> crate::error::Result<View> {
        Ok(view)
    }
}

/// Records kernels into your own compute pass, on wgpu 30. Start at [`Pipelines`](wgpu_30::Pipelines).
#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    #[cfg(feature = "batch")]
    #[path = "batch/gpu/mod.rs"]
    mod gpu;
    mod record;

    engine_layer!(wgpu30);

    use super::mapped;
}

/// Records kernels into your own compute pass, on wgpu 31. Start at [`Pipelines`](wgpu_31::Pipelines).
#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod wgpu_31 {
    #[cfg(feature = "batch")]
    #[path = "batch/gpu/mod.rs"]
    mod gpu;
    mod record;

    engine_layer!(wgpu31, texture_binding_view_dimension: None);

    #[cfg(feature = "batch")]
    pub(crate) use gpu::executor::describe;

    use super::mapped;
}

/// Since wgpu 30, viewing a mapped buffer can fail.
#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
fn mapped<View>(view: Result<View, impl std::fmt::Display>) -> crate::error::Result<View> {
    let failed = |error| format!("cannot map a buffer: {error}");
    view.map_err(|error| crate::error::ErrorKind::Device.because(failed(error)))
}
