//! The engine layer: checks a caller's buffers and textures, and records into their pass. It never
//! submits or polls. `versions.rs` compiles it once for each wgpu.

mod buffers;
mod dispatch;
mod passes;
mod pipelines;
mod range;
mod textures;

pub use dispatch::Dispatch;
pub use pipelines::Pipelines;
pub use textures::Region;

use super::{check_alive, mapped, wgpu};
