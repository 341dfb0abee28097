//! The engine layer: checks a caller's buffers and textures, and records into their pass. It never
//! submits or polls. `versions.rs` compiles it once for each wgpu.

mod buffers;
mod dispatch;
mod passes;
mod pipelines;
mod range;
mod textures;
mod upload;

pub use dispatch::Dispatch;
pub use pipelines::Pipelines;
pub use textures::Region;
pub use upload::create_texture;

use super::{check_alive, mapped, texture_descriptor, wgpu};
