//! The suite a case at a time, for a browser, which cannot wait on a thread and leave it behind.

use super::profile::{self, Finding};
use super::report::Outcome;
use super::suite::{Suite, run_batch};
use crate::case::Case;
use sigmapack_batch::{Device, Info};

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

    /// What they run on.
    pub fn device(&self) -> &Info {
        self.device.info()
    }

    /// Each one's id and seed.
    pub fn plan(&self) -> Vec<(String, u32)> {
        self.cases.iter().map(|case| (case.id.clone(), case.seed())).collect()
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
        Outcome { id: case.id.clone(), seed: case.seed(), verdict: all.await }
    }

    /// The device's profile, or nothing if that fails.
    pub async fn probe(&self) -> Vec<Finding> {
        profile::probe(&self.device).await.unwrap_or_default()
    }
}
