//! What the command and Python share between a user's arrays and a kernel, so that they behave alike.
//!
//! Messages name an option as the command does, in backticks. Python rewrites those as keywords.

pub mod ambiguity;
pub mod directions;
pub mod header;
pub mod matrices;
pub mod messages;
pub mod narrow;
pub mod packing;
pub mod points;
pub mod shapes;
pub mod triangle;
pub mod vectors;
