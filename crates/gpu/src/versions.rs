//! Compiles `record/` once for each wgpu. All that differs between them is here.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

/// Records kernels into your own compute pass, on wgpu 29. Start at [`Pipelines`](wgpu_29::Pipelines).
#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu_29 {
    mod record;

    pub use record::{Dispatch, Pipelines, Region};
    /// The wgpu that this module is built on.
    pub use wgpu29 as wgpu;

    #[doc(hidden)]
    pub fn mapped<View>(view: View) -> crate::Result<View> {
        Ok(view)
    }
}

/// Records kernels into your own compute pass, on wgpu 30. Start at [`Pipelines`](wgpu_30::Pipelines).
#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    mod record;

    pub use record::{Dispatch, Pipelines, Region};
    /// The wgpu that this module is built on.
    pub use wgpu30 as wgpu;

    #[doc(hidden)]
    pub use super::fallible::mapped;
}

/// Records kernels into your own compute pass, on wgpu 31. Start at [`Pipelines`](wgpu_31::Pipelines).
#[cfg(feature = "wgpu-31")]
#[path = "."]
pub mod wgpu_31 {
    mod record;

    pub use record::{Dispatch, Pipelines, Region};
    /// The wgpu that this module is built on.
    pub use wgpu31 as wgpu;

    #[doc(hidden)]
    pub use super::fallible::mapped;
}

#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
mod fallible {
    /// Since wgpu 30, viewing a mapped buffer can fail.
    pub fn mapped<View>(view: Result<View, impl std::fmt::Display>) -> crate::Result<View> {
        view.map_err(|error| {
            crate::ErrorKind::Device.because(format!("cannot map a buffer: {error}"))
        })
    }
}
