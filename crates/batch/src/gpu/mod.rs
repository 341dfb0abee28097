//! The part of the batch layer that calls wgpu. `versions.rs` compiles it once for each.

mod array;
pub(super) mod executor;
mod fragment;
#[cfg(not(target_family = "wasm"))]
mod own_shader;
mod staging;

use super::engine::{Dispatch, Pipelines, Region, mapped, wgpu};
use super::texture_descriptor;
