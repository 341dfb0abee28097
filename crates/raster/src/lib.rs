//! Arrays as PNGs that describe themselves, for the command and Python.

mod chunk;
mod coding;
mod flags;
mod image;
mod layout;
mod pack;
mod picture;
mod pixels;
mod scale;
mod survey;
mod unpack;
mod writer;

pub use coding::Coding;
pub use flags::Flags;
pub use image::Image;
pub use layout::{PngLayout, count_values};
pub use pack::{Packed, Packer, Values};
pub use scale::Scale;
pub use unpack::Unpacker;
