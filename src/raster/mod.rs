//! Arrays as PNGs that describe themselves, for the command and Python.

mod chunk;
mod coding;
mod flags;
mod image;
mod reader;
mod sheet;
mod writer;

pub use coding::{Coding, Losses};
pub use flags::{Flags, Survey};
pub use image::Image;
pub use reader::PngReader;
pub use sheet::{Sheet, count_values, show_shape};
pub use writer::PngWriter;
