//! The suite a case at a time, for a browser, which cannot wait on a thread and leave it behind.

use std::time::Duration;

use super::profile::{self, Finding};
use super::report::{Outcome, Report};
use super::suite::{Suite, hung, run_batch};
use crate::case::Case;
use crate::verdict::Verdict;
use sigmapack_batch::Device;
use sigmapack_gpu::Result;

/// The cases that apply to a device.
pub struct Steps {
    cases: Vec<Case>,
    device: Device,
}

impl Steps {
    /// Nothing runs yet.
    pub fn new(suite: &Suite, device: Device) -> Self {
        Self { cases: suite.cases_for(device.info()), device }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.cases.len()
    }

    /// None past the last.
    pub fn id(&self, index: usize) -> Option<&str> {
        self.cases.get(index).map(|case| case.id.as_str())
    }

    /// To which the caller adds the outcomes.
    pub fn empty_report(&self) -> Report {
        Report { device: self.device.info().clone(), outcomes: Vec::new(), profile: Vec::new() }
    }

    /// Runs and judges one case.
    pub async fn run(&self, index: usize) -> Outcome {
        let case = &self.cases[index];
        let all = async {
            let mut verdict = run_batch(case, 0, &self.device).await?;
            for batch in 1..case.batches {
                verdict = verdict.then(run_batch(case, batch, &self.device).await?);
            }
            Ok(verdict)
        };
        self.outcome(index, all.await)
    }

    /// That of a case that gave no answer in time.
    pub fn hung(&self, index: usize, time_limit: Duration) -> Outcome {
        self.outcome(index, Err(hung(time_limit)))
    }

    /// The device's profile, or nothing if that fails.
    pub async fn probe(&self) -> Vec<Finding> {
        profile::probe(&self.device).await.unwrap_or_default()
    }

    fn outcome(&self, index: usize, verdict: Result<Verdict>) -> Outcome {
        Outcome { id: self.cases[index].id.clone(), seed: self.cases[index].seed(), verdict }
    }
}
