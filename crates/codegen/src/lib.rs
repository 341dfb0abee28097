//! A small compiler from WGSL functions to Rust that runs them on many items at once.
//!
//! | pass | does |
//! |---|---|
//! | `source` | parses the WGSL, and lays other definitions over it, such as those for `f64` |
//! | `lower` | runs a function on symbols, which leaves a `graph` of operations on single numbers |
//! | `simplify` | rewrites each node as it is made |
//! | `fuse` | joins products to their sums |
//! | `arms` | finds the nodes that only one side of an `if` needs |
//! | `stages` | cuts the nodes into short loops, whose turns a CPU can overlap |
//! | `slots` | finds a place for each value that passes from one stage to another |
//! | `print` | writes the loops, or straight code for one item |
//!
//! `interpret` runs a graph in any arithmetic instead.

mod arms;
mod fuse;
mod graph;
mod interpret;
mod lower;
mod op;
mod print;
mod simplify;
mod slots;
mod source;
mod stages;
#[cfg(test)]
mod tests;

pub use graph::{Program, Routine, Rules};
pub use interpret::{Arithmetic, Plain};
pub use op::{Op, Width};
pub use print::{Form, Group};
pub use source::Source;

/// WGSL that does not parse, or that has no form here. It gives the line.
#[derive(Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;
