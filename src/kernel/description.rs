//! The three forms of a kernel. None of them knows about views.

use std::sync::Arc;

use fearless_simd::Level;

use super::bounds::Bound;
use super::signature::Signature;
use crate::lanes::block::Block;

/// What makes one kernel differ from another. Items are packed and column-major, and their bytes
/// may have any alignment.
pub(crate) trait Description: Send + Sync {
    fn id(&self) -> String;

    fn signature(&self) -> Signature;

    fn program(&self) -> Program;

    /// A kernel that tests a shader stage, or a caller's function, has none.
    fn twin(&self, _level: Level) -> Option<Twin<'_>> {
        None
    }

    /// A quicker one, for any number of items in arrays that have no gaps. Each plane is an array.
    fn gapless_twin(&self, _level: Level, _form: Gapless) -> Option<Box<ItemTwin<'_>>> {
        None
    }

    /// The same operation by the reproducible method, if it has one.
    fn reproducible(&self) -> Option<Arc<dyn Description>> {
        None
    }

    /// What [`Self::judge`] measures, and how much of each is allowed.
    fn bounds(&self) -> Vec<Bound> {
        vec![Bound::EXACT]
    }

    /// Measures one item against the reference: one error for each bound, all zero on entry.
    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]);

    /// A quicker way to find that many items are all exact, for the 2^32 of an exhaustive case.
    /// False leaves them to [`Self::judge`].
    fn screen(&self, _input: &[u8], _output: &[u8]) -> bool {
        false
    }

    /// The right first output for one item, where only one is right.
    fn expected(&self, _inputs: &[&[u8]]) -> Option<Vec<u8>> {
        None
    }
}

/// How all of a kernel's ports lie, where each fills memory of its own.
#[derive(Clone, Copy)]
pub(crate) struct Gapless {
    pub is_row_major: bool,
    pub is_planar: bool,
}

/// A kernel's shader, short of its entry point.
#[derive(Clone)]
pub(crate) struct Program {
    /// Defines `fn sp_process()`, which turns one item's inputs into its outputs. Each port is a
    /// private `array<u32, _>` of the port's name. What follows an item in its last word is noise.
    pub source: String,
    /// What the source reads as `sp_launch.parameter`: its meaning, and its value.
    pub parameter: Option<(&'static str, u32)>,
}

/// A kernel on the CPU, with any scratch memory that it keeps between calls.
pub(crate) enum Twin<'a> {
    /// Takes its floats already in lanes.
    Lanes(Box<LaneTwin<'a>>),
    /// Takes packed items, in any whole number of blocks.
    Items(Box<ItemTwin<'a>>),
}

pub(crate) type LaneTwin<'a> = dyn FnMut(Block<'_>) + 'a;

pub(crate) type ItemTwin<'a> = dyn Fn(&[&[u8]], &mut [&mut [u8]]) + 'a;
