//! What a run tells whoever watches it.

use sigmapack_batch::Info;

/// How far a run has come, in batches of work on all of its devices.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The case that is running.
    pub id: &'a str,
    /// The device that has just run a batch of it.
    pub device: &'a Info,
    /// The batches finished. Most cases are one, and an exhaustive case is up to 1,024.
    pub done: u64,
    /// The batches in all.
    pub total: u64,
}
