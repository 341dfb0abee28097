//! The list of cases, and how one runs.

use std::ops::ControlFlow;
use std::time::Duration;

use super::pattern::select;
use super::profile;
use super::report::Report;
use super::tally::{Event, Progress, Tally};
use crate::case::Case;
use crate::catalogue;
use crate::rounds::Rounds;
use crate::verdict::Verdict;
use sigmapack_batch::{Device, Info, Kind};
use sigmapack_cpu::Route;
use sigmapack_gpu::Result;

/// Seeded cases for every kernel, judged by the references.
#[derive(Clone)]
pub struct Suite {
    pub(crate) cases: Vec<Case>,
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser cannot block"))]
    pub(super) time_limit: Duration,
}

impl Suite {
    /// Every kernel on every family of inputs, and a short search for each one's worst, in seconds.
    pub fn quick() -> Self {
        Self { cases: catalogue::quick_cases(), time_limit: Duration::from_secs(60) }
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

    /// Sets how long a blocking run waits for one batch: a minute unless set.
    #[must_use]
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The cases' ids, in the order that they run.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|case| case.id.as_str())
    }

    /// As `run`, with no time limit, yielding while the GPU works.
    pub async fn run_async(&self, device: &Device, progress: impl FnMut(Progress<'_>)) -> Report {
        let cases = self.cases_for(device.info());
        let mut tally = Tally::new(device.info(), &cases, progress);
        let record = |event| {
            tally.record(event);
            ControlFlow::Continue(())
        };
        _ = run_cases(&cases, device, record).await;
        tally.report
    }

    /// How many of its cases apply to a device.
    #[doc(hidden)]
    pub fn count_for(&self, device: &Info) -> usize {
        self.cases_for(device).len()
    }

    /// The CPU has no textures and one way to move data, and a GPU has no `f64`.
    pub(super) fn cases_for(&self, device: &Info) -> Vec<Case> {
        let applies = |case: &&Case| match device.kind {
            Kind::Cpu => case.route == Route::Buffers,
            _ => !case.kernel.is_for_the_cpu_alone(),
        };
        self.cases.iter().filter(applies).cloned().collect()
    }
}

impl std::fmt::Debug for Suite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.ids()).finish()
    }
}

/// Tells of each batch in order. A case ends at its first error.
pub(super) async fn run_cases(
    cases: &[Case],
    device: &Device,
    mut tell: impl FnMut(Event) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for case in cases {
        for batch in 0..case.batches {
            let verdict = run_batch(case, batch, device).await;
            let answered = verdict.is_ok();
            tell(Event::Batch(verdict))?;
            if !answered {
                break;
            }
        }
    }
    tell(Event::Profile(profile::probe(device).await.unwrap_or_default()))
}

pub(super) async fn run_batch(case: &Case, batch: u32, device: &Device) -> Result<Verdict> {
    let mut rounds = Rounds::new(case, batch);
    while let Some(mut trial) = rounds.next_trial() {
        device.execute(&mut trial.job().by(case.route), true).await?;
        rounds.judge(trial)?;
    }
    Ok(rounds.verdict())
}
