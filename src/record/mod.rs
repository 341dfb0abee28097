//! The engine layer: checks a caller's buffers and textures, and records into their pass. It never
//! submits or polls. `versions.rs` compiles it once for each wgpu.

mod buffers;
pub(super) mod dispatch;
pub(super) mod pipelines;
pub(super) mod textures;

use super::{mapped, wgpu};
