//! The part of the batch layer that calls wgpu. `versions.rs` compiles it once for each.

mod array;
pub(super) mod executor;
mod fragment;
mod staging;

use super::record::dispatch::Dispatch;
use super::record::pipelines::{Pipelines, texel_format};
use super::record::textures::Region;
use super::{mapped, texture_descriptor, wgpu};
