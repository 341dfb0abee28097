//! Compiles `record/` once for each wgpu. All that differs between them is here.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

/// The fields are those that a version adds.
macro_rules! texture_descriptor {
    ($($field:ident: $value:expr),*) => {
        #[doc(hidden)]
        pub fn texture_descriptor(size: wgpu::Extent3d, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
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
    mod record;

    pub use record::{Dispatch, Pipelines, Region, create_texture};
    /// The wgpu that this module is built on.
    pub use wgpu29 as wgpu;
    texture_descriptor!();

    #[doc(hidden)]
    pub fn mapped<View>(view: View) -> crate::Result<View> {
        Ok(view)
    }

    /// Here, viewing a buffer of a lost device panics. A request to map one fails at once instead.
    fn check_alive(device: &wgpu::Device) -> crate::Result<()> {
        let (label, usage) = (Some("sigmapack probe"), wgpu::BufferUsages::MAP_READ);
        let probe = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        let (scope, (sender, answer)) =
            (device.push_error_scope(wgpu::ErrorFilter::Validation), std::sync::mpsc::channel());
        probe.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        drop(scope);
        match answer.try_recv() {
            Ok(Err(_)) => {
                Err(crate::ErrorKind::Device.because("cannot map a buffer: the device is lost"))
            }
            _ => Ok(()),
        }
    }
}

/// Records kernels into your own compute pass, on wgpu 30. Start at [`Pipelines`](wgpu_30::Pipelines).
#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    mod record;

    pub use record::{Dispatch, Pipelines, Region, create_texture};
    /// The wgpu that this module is built on.
    pub use wgpu30 as wgpu;
    texture_descriptor!();

    use super::fallible::check_alive;
    #[doc(hidden)]
    pub use super::fallible::mapped;
}

/// Records kernels into your own compute pass, on wgpu 31. Start at [`Pipelines`](wgpu_31::Pipelines).
#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod wgpu_31 {
    mod record;

    pub use record::{Dispatch, Pipelines, Region, create_texture};
    /// The wgpu that this module is built on.
    pub use wgpu31 as wgpu;
    texture_descriptor!(texture_binding_view_dimension: None);

    use super::fallible::check_alive;
    #[doc(hidden)]
    pub use super::fallible::mapped;
}

#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
mod fallible {
    /// What follows will fail by itself.
    pub fn check_alive<Device>(_: &Device) -> crate::Result<()> {
        Ok(())
    }

    /// Since wgpu 30, viewing a mapped buffer can fail.
    pub fn mapped<View>(view: Result<View, impl std::fmt::Display>) -> crate::Result<View> {
        view.map_err(|error| {
            crate::ErrorKind::Device.because(format!("cannot map a buffer: {error}"))
        })
    }
}
