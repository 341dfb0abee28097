//! Compiles `record/` once for each wgpu. All that differs between the versions is here.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

macro_rules! engine_layer {
    ($wgpu:ident) => {
        /// The wgpu that this module is built on.
        pub use $wgpu as wgpu;

        pub use dispatch::Dispatch;
        #[cfg(feature = "batch")]
        pub use executor::lend;
        pub use pipelines::Pipelines;
        pub use textures::Region;
    };
}

/// A plain 2D texture's descriptor, with the fields that this version adds.
#[cfg(feature = "batch")]
macro_rules! texture_descriptor {
    ($($field:ident: $value:expr),*) => {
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
#[path = "record"]
pub mod wgpu_29 {
    mod buffers;
    mod dispatch;
    #[cfg(feature = "batch")]
    mod executor;
    #[cfg(feature = "batch")]
    mod fragment;
    mod pipelines;
    #[cfg(feature = "batch")]
    mod staging;
    mod textures;

    engine_layer!(wgpu29);
    #[cfg(feature = "batch")]
    texture_descriptor!();

    fn mapped<View>(view: View) -> crate::Result<View> {
        Ok(view)
    }
}

/// Records kernels into your own compute pass, on wgpu 30. Start at [`Pipelines`](wgpu_30::Pipelines).
#[cfg(feature = "wgpu-30")]
#[path = "record"]
pub mod wgpu_30 {
    mod buffers;
    mod dispatch;
    #[cfg(feature = "batch")]
    mod executor;
    #[cfg(feature = "batch")]
    mod fragment;
    mod pipelines;
    #[cfg(feature = "batch")]
    mod staging;
    mod textures;

    engine_layer!(wgpu30);
    #[cfg(feature = "batch")]
    texture_descriptor!();

    use super::mapped;
}

/// Records kernels into your own compute pass, on wgpu 31. Start at [`Pipelines`](wgpu_31::Pipelines).
#[cfg(feature = "wgpu-31")]
#[path = "record"]
pub mod wgpu_31 {
    mod buffers;
    mod dispatch;
    #[cfg(feature = "batch")]
    mod executor;
    #[cfg(feature = "batch")]
    mod fragment;
    mod pipelines;
    #[cfg(feature = "batch")]
    mod staging;
    mod textures;

    engine_layer!(wgpu31);
    #[cfg(feature = "batch")]
    texture_descriptor!(texture_binding_view_dimension: None);
    #[cfg(feature = "batch")]
    pub(crate) use executor::describe;

    use super::mapped;
}

/// Since wgpu 30, viewing a mapped buffer can fail.
#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
fn mapped<View>(view: Result<View, impl std::fmt::Display>) -> crate::Result<View> {
    view.map_err(|error| crate::ErrorKind::Device.because(format!("cannot map a buffer: {error}")))
}
