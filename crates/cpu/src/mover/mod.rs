//! Moves blocks of items between their views and the form that a twin takes. It knows nothing of
//! operations, so code grows with operations plus views, and not with their product.
//!
//! A mover loads the inputs of `count` items from number `first`, and stores their outputs. Bytes that
//! no output names are left alone.

mod packed;
mod planes;
mod quads;
pub(crate) mod transpose;

pub(crate) use packed::PackedMover;
pub(crate) use planes::PlaneMover;
