//! The suite a case at a time, for a browser, which cannot wait on a thread and leave it behind.

use super::profile::Finding;
use super::report::Outcome;
use super::runner::{Station, run_case};
use super::suite::Suite;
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
        Self { cases: suite.cases_for(device.info()).cloned().collect(), device }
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
    pub async fn run(&self, index: usize) -> Option<Outcome> {
        run_case(self.cases.get(index)?, &mut [&self.device], |_, _| {}, || false).await.pop()?
    }

    /// The device's profile, or nothing if that fails.
    pub async fn probe(&self) -> Vec<Finding> {
        (&self.device).probe().await
    }
}
