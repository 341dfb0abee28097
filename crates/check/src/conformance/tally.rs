//! From the batches that a run finishes to its progress and its report.

use super::profile::Finding;
use super::report::{Outcome, Report};
use crate::case::Case;
use crate::verdict::Verdict;
use sigmapack_batch::Info;
use sigmapack_gpu::Result;

/// How far a run has come, in batches of work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The case that is running.
    pub id: &'a str,
    /// The batches finished. A quick case is one, and an exhaustive case up to 1,024.
    pub done: u64,
    /// The batches in all.
    pub total: u64,
}

/// What a run tells whoever watches it.
pub(super) enum Event {
    Batch(Result<Verdict>),
    Profile(Vec<Finding>),
}

/// Builds a report from events.
pub(super) struct Tally<'a, F> {
    pub report: Report,
    /// The running case, then those to come.
    pub pending: &'a [Case],
    /// The running case's finished batches.
    so_far: Option<(u32, Verdict)>,
    total: u64,
    progress: F,
}

impl<'a, F: FnMut(Progress<'_>)> Tally<'a, F> {
    pub fn new(device: &Info, cases: &'a [Case], progress: F) -> Self {
        let report = Report { device: device.clone(), outcomes: Vec::new(), profile: Vec::new() };
        Self { report, pending: cases, so_far: None, total: batches(cases), progress }
    }

    pub fn record(&mut self, event: Event) {
        let verdict = match event {
            Event::Profile(profile) => return self.report.profile = profile,
            Event::Batch(verdict) => verdict,
        };
        let case = &self.pending[0];
        let merged = verdict.map(|verdict| match self.so_far.take() {
            Some((done, earlier)) => (done + 1, earlier.then(verdict)),
            None => (1, verdict),
        });
        match merged {
            Ok((done, verdict)) if done < case.batches => self.so_far = Some((done, verdict)),
            finished => {
                let verdict = finished.map(|(_, verdict)| verdict);
                self.report.outcomes.push(Outcome {
                    id: case.id.clone(),
                    seed: case.seed(),
                    verdict,
                });
                (self.pending, self.so_far) = (&self.pending[1..], None);
            }
        }
        let begun = self.so_far.as_ref().map_or(0, |(done, _)| u64::from(*done));
        let done = self.total - batches(self.pending) + begun;
        (self.progress)(Progress { id: &case.id, done, total: self.total });
    }
}

fn batches(cases: &[Case]) -> u64 {
    cases.iter().map(|case| u64::from(case.batches)).sum()
}
