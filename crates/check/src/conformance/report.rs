//! What a run of the suite found.

use std::fmt;
use std::time::Duration;

use super::profile::Finding;
use crate::case::Case;
use crate::verdict::Verdict;
use sigmapack_batch::Info;
use sigmapack_gpu::Result;

/// One case on one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The case's stable name, such as `svd/mat3/direct/rank1`.
    pub id: String,
    /// The seed of its inputs, which follows from the id and the suite's seed.
    pub seed: u32,
    /// The results against the reference, or why the device gave none.
    pub verdict: Result<Verdict>,
    /// The time that it took to draw, compile, run and judge. In a browser it is zero.
    pub time: Duration,
    /// What [`Suite::seed`](super::Suite::seed) was given.
    pub(crate) suite_seed: u32,
}

/// The suite on one device. It displays as a count, and each failure in full.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The device.
    pub device: Info,
    /// Every case that applies to it, in order.
    pub outcomes: Vec<Outcome>,
    /// How its arithmetic behaves. Empty for the CPU, and for a device that failed.
    pub profile: Vec<Finding>,
    /// Whether the run was ended early, so that cases are missing.
    pub is_stopped: bool,
}

impl Outcome {
    pub(crate) fn new(id: String, verdict: Result<Verdict>) -> Self {
        Self { id, seed: 0, verdict, time: Duration::ZERO, suite_seed: 0 }
    }

    pub(super) fn of(case: &Case, verdict: Result<Verdict>) -> Self {
        Self { seed: case.seed(), suite_seed: case.salt, ..Self::new(case.id.clone(), verdict) }
    }

    /// Whether the device answered, within every bound.
    pub fn passed(&self) -> bool {
        self.verdict.as_ref().is_ok_and(Verdict::passed)
    }
}

impl Report {
    pub(crate) fn new(device: &Info, outcomes: Vec<Outcome>) -> Self {
        Self { device: device.clone(), outcomes, profile: Vec::new(), is_stopped: false }
    }

    /// Whether the run came to its end, had cases, and all of them passed.
    pub fn passed(&self) -> bool {
        !self.is_stopped && !self.outcomes.is_empty() && self.outcomes.iter().all(Outcome::passed)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (seed {}): ", self.id, self.suite_seed)?;
        match &self.verdict {
            Ok(verdict) => verdict.fmt(f),
            Err(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut failed = self.outcomes.iter().filter(|outcome| !outcome.passed());
        let total = self.outcomes.len();
        write!(f, "{}: {} of {total} cases pass", self.device, total - failed.clone().count())?;
        f.write_str(if self.is_stopped { ", and then the run was stopped" } else { "" })?;
        failed.try_for_each(|outcome| write!(f, "\n{outcome}"))
    }
}
