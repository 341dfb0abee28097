//! What a run of the suite found.

use std::fmt;

use super::profile::Finding;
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
}

impl Outcome {
    /// Whether the device answered, within every bound.
    pub fn passed(&self) -> bool {
        self.verdict.as_ref().is_ok_and(Verdict::passed)
    }
}

impl Report {
    /// Whether cases ran, and all of them passed.
    pub fn passed(&self) -> bool {
        !self.outcomes.is_empty() && self.outcomes.iter().all(Outcome::passed)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (seed {}): ", self.id, self.seed)?;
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
        failed.try_for_each(|outcome| write!(f, "\n{outcome}"))
    }
}
