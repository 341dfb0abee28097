//! Arrays as PNGs that describe themselves, for the command and Python.

mod chunk;
mod coding;
mod flags;
mod image;
mod pack;
mod pixels;
mod sheet;
mod survey;
mod unpack;
mod writer;

pub use coding::Coding;
pub use flags::Flags;
pub use image::Image;
pub use pack::{Packed, Packer, Values};
pub use sheet::{Sheet, count_values};
pub use unpack::Unpacker;
