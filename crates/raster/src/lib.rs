//! Arrays as PNGs that describe themselves, for Rust, the command and Python.

mod chunk;
mod coding;
mod flags;
mod image;
mod layout;
mod memory;
mod options;
mod pack;
mod picture;
mod pixels;
mod scale;
mod store;
mod survey;
mod texture;
mod unpack;
mod writer;

pub use coding::Coding;
pub use flags::Flags;
pub use image::Image;
pub use layout::{PngLayout, count_values};
pub use memory::{Array, Written, read_texels, read_values, write_png, write_webp};
pub use options::Options;
pub use pack::{Packed, Packer, Values};
pub use scale::Scale;
pub use store::{Sink, Stored};
pub use unpack::Unpacker;
pub use writer::Container;
