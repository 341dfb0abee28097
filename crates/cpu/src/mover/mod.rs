//! Moves blocks of items between their views and the form that a twin takes. It knows nothing of
//! operations, so code grows with operations plus views, and not with their product.

mod packed;
mod planes;
mod quads;
pub(crate) mod transpose;

pub(crate) use packed::PackedMover;
pub(crate) use planes::PlaneMover;

use crate::part::Part;

pub(crate) trait Mover {
    /// The most items in a block.
    fn capacity(&self) -> usize;
    /// Takes the inputs of `count` items, starting with number `first`.
    fn load(&mut self, part: &Part<'_>, first: usize, count: usize);
    /// Gives their outputs. Bytes that no output names are left alone.
    fn store(&self, part: &mut Part<'_>, first: usize, count: usize);
}
