//! What the headless layer needs from a GPU, whichever wgpu drives it.

use std::pin::Pin;

use wgpu31::{WasmNotSend, WasmNotSendSync};

use crate::cpu::part::Part;
use crate::error::Result;
use crate::kernel::route::Route;

/// One part of a job.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub part: &'a Part<'a>,
    pub route: Route,
    /// Whether to poison the outputs first, so that an item left unwritten cannot pass a check.
    pub poison: bool,
}

pub(crate) trait Executor: WasmNotSendSync {
    /// The most items of this kind of work that one part may hold.
    fn capacity(&self, work: &Work<'_>) -> usize;

    /// Uploads and submits at once. Only the waiting is left to the future.
    fn start(&self, work: &Work<'_>) -> Pending;

    /// Uploads, for runs with no transfer.
    #[cfg(all(feature = "conformance", not(target_family = "wasm")))]
    fn resident(&self, work: &Work<'_>) -> Result<Repeat<'_>>;

    /// The driver's own copy of so many bytes between two buffers.
    #[cfg(all(feature = "conformance", not(target_family = "wasm")))]
    fn resident_copy(&self, bytes: u64) -> Result<Repeat<'_>>;
}

pub(crate) type Pending = Pin<Box<dyn Waiting>>;

/// Copies finished results into the part's outputs.
pub(crate) type Collect = Box<dyn Collector>;

/// Runs the kernel so many times, and waits.
#[cfg(all(feature = "conformance", not(target_family = "wasm")))]
pub(crate) type Repeat<'a> = Box<dyn Fn(u32) -> Result<()> + 'a>;

pub(crate) trait Waiting: Future<Output = Result<Collect>> + WasmNotSend {}
impl<T: Future<Output = Result<Collect>> + WasmNotSend> Waiting for T {}

pub(crate) trait Collector: FnOnce(&mut Part<'_>) -> Result<()> + WasmNotSend {}
impl<T: FnOnce(&mut Part<'_>) -> Result<()> + WasmNotSend> Collector for T {}
