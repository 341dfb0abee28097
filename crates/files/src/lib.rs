//! What the command and Python share between a user's arrays and a kernel, so that they behave alike.
//!
//! Messages name an option as the command does, in backticks. Python rewrites those as keywords.

pub mod directions;
pub mod doubts;
pub mod header;
pub mod matrices;
pub mod narrow;
pub mod packing;
pub mod points;
pub mod raster;
mod rounding;
pub mod shapes;
pub mod vectors;
pub mod words;
