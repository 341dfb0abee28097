//! The list of cases, and how one runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::pattern::select;
use super::progress::Progress;
use super::report::Report;
use super::{gate, runner};
use crate::case::Case;
use crate::catalogue;
use sigmapack_batch::{Device, Info, Kind};
use sigmapack_cpu::Route;

/// Seeded cases for every kernel, judged by the references.
#[derive(Clone)]
pub struct Suite {
    pub(crate) cases: Vec<Case>,
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser cannot block"))]
    pub(super) time_limit: Duration,
    stop: Arc<AtomicBool>,
}

impl Suite {
    /// A few cases of every operation, codec, layout and route, as `conform --quick` runs.
    pub fn gate() -> Self {
        select(Self::quick(), gate::PATTERNS, &[])
    }

    /// Every kernel on every family of inputs, and a short search for each one's worst, as `conform` runs.
    pub fn quick() -> Self {
        Self {
            cases: catalogue::quick_cases(),
            time_limit: Duration::from_secs(60),
            stop: Arc::default(),
        }
    }

    /// The quick cases, then long searches, and all 2^32 inputs of each encoder and of 2D
    /// normalization. Those take minutes each, most of them in the reference.
    pub fn exhaustive() -> Self {
        let mut suite = Self::quick();
        suite.cases.extend(catalogue::exhaustive_cases());
        suite
    }

    /// Keeps the case whose id is `text` if there is one, and otherwise all whose id contains it.
    /// With a `*`, which stands for anything, it keeps those whose whole id fits.
    #[must_use]
    pub fn filter(self, text: &str) -> Self {
        select(self, &[text], &[])
    }

    /// Draws other inputs for every case that draws any. Zero gives the usual ones.
    #[must_use]
    pub fn seed(mut self, seed: u32) -> Self {
        self.cases.iter_mut().for_each(|case| case.salt = seed);
        self
    }

    /// Sets how long a blocking run waits for a silent device: a minute unless set. A software adapter is not
    /// silent while it computes, until it has used ten times this much of the processor for one answer.
    #[must_use]
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Ends a run soon after `flag` is set. Its report then has the cases that were finished, and has not passed.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// The cases' ids, in the order that they run.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|case| case.id.as_str())
    }

    /// Runs as `run` does, but with no time limit, and yields while the GPU works.
    pub async fn run_async(&self, device: &Device, progress: impl FnMut(Progress<'_>)) -> Report {
        runner::run(self, &mut [device], progress).await.remove(0)
    }

    /// How many of its cases apply to a device.
    #[doc(hidden)]
    pub fn count_for(&self, device: &Info) -> usize {
        self.cases_for(device).count()
    }

    pub(super) fn cases_for(&self, device: &Info) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| applies(case, device))
    }
}

impl std::fmt::Debug for Suite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.ids()).finish()
    }
}

/// The CPU has no textures and one way to move data, and a GPU has no `f64`.
pub(super) fn applies(case: &Case, device: &Info) -> bool {
    match device.kind {
        Kind::Cpu => case.route == Route::Buffers,
        _ => !case.kernel.is_for_the_cpu_alone(),
    }
}
