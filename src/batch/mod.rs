//! The headless layer: runs a [`Job`](crate::Job) of any length on the CPU or on any adapter.
//!
//! ```
//! use sigmapack::batch::Device;
//! use sigmapack::linalg::Layout;
//! use sigmapack::{Job, Kernel};
//!
//! let stretched = [[0.0f32, 2.0, -3.0, 0.0]; 1000];
//! let mut rotations = stretched;
//!
//! let device = Device::select("gpu")?;
//! let kernel = Kernel::closest_rotation(Layout::Mat2);
//! let mut job = Job::new(&kernel).read(&stretched).write(&mut rotations);
//! device.run(&mut job)?;
//! assert!(job.verify(device.bounds())?.passed());
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! Each blocking function has an `_async` form that suits any executor. In a browser only those
//! exist. To use a wgpu device that you have already, see `lend` in the `wgpu_*` modules.

mod adapter;
#[cfg(not(target_family = "wasm"))]
mod auto;
pub(crate) mod device;
pub(crate) mod executor;
pub(crate) mod info;

pub use adapter::Adapter;
pub use device::Device;
pub use info::{Info, Kind};
