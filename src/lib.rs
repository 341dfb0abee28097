//! Compute kernels you can trust: small-matrix SVD, 16-bit texture codecs and fixed-point
//! normalization. Each exists as a WGSL shader, a SIMD twin for the CPU, and a slow reference
//! that judges both.
//!
//! | you have | use | feature |
//! |---|---|---|
//! | one item | [`linalg`], [`codec`], [`fixed`] | |
//! | slices, on the CPU | a [`Kernel`] and a [`Job`] | |
//! | matrices inside structs | a [`View`] of each port | |
//! | slices, on any device | `batch::Device` | `batch` |
//! | your own wgpu device and buffers | `wgpu_31::Pipelines` | `wgpu-29`, `wgpu-30`, `wgpu-31` |
//! | your own shader | [`shader::Library`] | `translate` for other languages |
//! | a PNG or a WebP of numbers | `raster` | `raster` |
//! | results to check | `Verify` | `verify` |
//! | a device or shader to test | `conformance` | `conformance` |
//!
//! Matrices are column-major, as in glam and WGSL, unless a layout says otherwise.
//!
//! An engine that runs nothing on the CPU can depend on `sigmapack-gpu` alone, which builds in seconds.
//!
//! # Views
//!
//! A field of a struct, changed in place:
//!
//! ```
//! use glam::{Mat4, Vec3};
//! use sigmapack::linalg::Layout;
//! use sigmapack::{Arrangement, Job, Kernel, field};
//!
//! #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
//! #[repr(C)]
//! struct Instance {
//!     color: [f32; 4],
//!     transform: Mat4,
//! }
//!
//! let pose = Mat4::from_translation(Vec3::X) * Mat4::from_rotation_y(0.5);
//! let transform = pose * Mat4::from_scale(Vec3::new(1.0, 2.0, 3.0));
//! let mut instances = [Instance { color: [1.0; 4], transform }; 100];
//!
//! let field = field!(Instance, transform);
//! let unscale = Kernel::closest_rotation(Layout::Mat3).in_place(field.arranged(Arrangement::Mat4Corner))?;
//! Job::new(&unscale).update(&mut instances).run()?;
//! assert!(instances[99].transform.abs_diff_eq(pose, 1e-6));
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! Each number of a matrix in an array of its own:
//!
//! ```
//! use sigmapack::linalg::Layout;
//! use sigmapack::{Job, Kernel, View};
//!
//! let mut planes = [0f32, 2.0, -3.0, 0.0].map(|entry| [entry; 1000]);
//! let view = View::planar(0, size_of_val(&planes[0]));
//! Job::new(&Kernel::closest_rotation(Layout::Mat2).in_place(view)?).update(&mut planes).run()?;
//! assert_eq!(planes.map(|plane| plane[999]), [0.0, 1.0, -1.0, 0.0]);
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! Symmetric tensors of six numbers:
//!
//! ```
//! use sigmapack::linalg::Layout;
//! use sigmapack::{Arrangement, Job, Kernel, View};
//!
//! let covariances = [[5f32, 4.0, 0.0, 5.0, 0.0, 0.0]; 100];
//! let mut variances = [[0f32; 3]; 100];
//! let six = Arrangement::Symmetric("xx,xy,xz,yy,yz,zz".parse()?);
//! let kernel = Kernel::eigvalsh(Layout::Mat3).view("a", View::new(0, 24).arranged(six))?;
//! Job::new(&kernel).read(&covariances).write(&mut variances).run()?;
//! assert_eq!(variances[0].map(f32::round), [0.0, 1.0, 9.0]);
//! # Ok::<(), sigmapack::Error>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "conformance")]
pub mod conformance;
pub mod fixed;
pub mod linalg;
#[cfg(feature = "raster")]
pub mod raster;

/// Runs a [`Job`] of any length on the CPU or on any adapter, with no engine.
#[cfg(feature = "batch")]
pub mod batch {
    #[doc(inline)]
    pub use sigmapack_batch::{Adapter, Device, Info, Kind};
}

/// The function libraries as text, for your own shaders.
pub mod shader {
    #[cfg(feature = "translate")]
    #[doc(inline)]
    pub use sigmapack_gpu::shader::Language;
    #[doc(inline)]
    pub use sigmapack_gpu::shader::{CODEC_ES_100, Library};
}

macro_rules! recording {
    ($($module:ident $feature:literal),*) => {$(
        /// Records kernels into your own compute pass, on this version of wgpu. Start at `Pipelines`.
        #[cfg(feature = $feature)]
        pub mod $module {
            #[cfg(feature = "batch")]
            #[doc(inline)]
            pub use sigmapack_batch::$module::lend;
            #[doc(inline)]
            pub use sigmapack_gpu::$module::{Dispatch, Pipelines, Region, create_texture};
            pub use sigmapack_gpu::$module::wgpu;
        }
    )*};
}
recording!(wgpu_29 "wgpu-29", wgpu_30 "wgpu-30", wgpu_31 "wgpu-31");

#[cfg(feature = "verify")]
#[doc(inline)]
pub use sigmapack_check::{Failure, Measure, Verdict, Verify};
#[doc(inline)]
pub use sigmapack_cpu::Job;
#[doc(inline)]
pub use sigmapack_gpu::{
    Arrangement, Bound, Error, ErrorKind, Kernel, Port, Result, Scalar, Signature, TensorOrder,
    View, codec, field, manifest, points,
};

/// The manual's code runs with the documentation tests.
#[cfg(all(doctest, feature = "conformance", feature = "raster"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/engines.md")]
#[doc = include_str!("../docs/conformance.md")]
#[doc = include_str!("../docs/fixed-point.md")]
#[doc = include_str!("../docs/transforms.md")]
#[doc = include_str!("../docs/points.md")]
#[doc = include_str!("../docs/rasters.md")]
#[doc = include_str!("../docs/reproducibility.md")]
mod manual {}

#[cfg(all(doctest, feature = "conformance"))]
#[doc = include_str!("../tests/release/programs.md")]
mod release {}
