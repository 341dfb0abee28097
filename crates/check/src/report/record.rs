//! A run as plain data, so that its reports can be written where no driver can take them down.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Run;
use crate::conformance::{Finding, Outcome, Report};
use crate::verdict::{Failure, Measure, Verdict};
use sigmapack_batch::{Device, Info, Kind};
use sigmapack_gpu::ErrorKind;

/// One device's run, as far as it came. The conformance page gathers it from its worker, piece by piece.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub date: String,
    pub system: String,
    pub name: String,
    pub backend: String,
    pub is_cpu: bool,
    pub is_software: bool,
    pub cases_in_suite: usize,
    /// The id and the seed of each case that was to run.
    pub plan: Vec<(String, u32)>,
    /// Of the first so many.
    pub outcomes: Vec<Entry>,
    /// Each finding's id, question and answer.
    pub profile: Vec<[String; 3]>,
}

/// How a case ended.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// Why the device gave no results, if it did not.
    error: Option<String>,
    /// The worker sets it.
    seconds: f64,
    /// The items that were judged, and those that failed.
    counts: [u64; 2],
    /// Each one's name, unit, worst error and bound. JSON has no infinity, so that is none.
    measures: Vec<(String, String, Option<f64>, f64)>,
    /// The worst item's index, input, output, and what was allowed.
    failure: Option<(u64, String, String, String)>,
}

impl From<Outcome> for Entry {
    fn from(outcome: Outcome) -> Self {
        let Verdict { count, failed, measures, failure } = match outcome.verdict {
            Ok(verdict) => verdict,
            Err(error) => return Self { error: Some(error.to_string()), ..Self::default() },
        };
        let measure = |m: Measure| (m.name.into(), m.unit.into(), Some(m.worst), m.bound);
        Self {
            counts: [count, failed],
            measures: measures.into_iter().map(measure).collect(),
            failure: failure.map(|worst| (worst.index, worst.input, worst.output, worst.allowed)),
            ..Self::default()
        }
    }
}

impl Record {
    /// From its JSON. Names are leaked, since a report's own are constants.
    ///
    /// # Errors
    /// If that is no record.
    pub fn restore(text: &str) -> Result<Run> {
        let record: Self = serde_json::from_str(text).context("the run's record is damaged")?;
        let mut device: Info = Device::cpu().info().clone();
        (device.name, device.backend) = (record.name, record.backend);
        device.kind = match (record.is_cpu, record.is_software) {
            (true, _) => Kind::Cpu,
            (_, true) => Kind::Software,
            _ => Kind::OtherGpu,
        };
        let is_stopped = record.outcomes.len() < record.plan.len();
        let outcomes = record.plan.into_iter().zip(record.outcomes);
        let outcomes = outcomes.map(|((id, seed), entry)| {
            let time = Duration::try_from_secs_f64(entry.seconds).unwrap_or_default();
            Outcome { seed, time, ..Outcome::new(id, entry.verdict()) }
        });
        let finding = |[id, question, value]: [String; 3]| Finding {
            id: id.leak(),
            question: question.leak(),
            value,
        };
        let profile = record.profile.into_iter().map(finding).collect();
        Ok(Run {
            reports: vec![Report { device, outcomes: outcomes.collect(), profile, is_stopped }],
            whole: vec![record.cases_in_suite],
            date: record.date,
            system: record.system,
            ..Run::default()
        })
    }
}

impl Entry {
    fn verdict(self) -> sigmapack_gpu::Result<Verdict> {
        self.error.map_or(Ok(()), |cause| Err(ErrorKind::Device.because(cause)))?;
        let measure = |(name, unit, worst, bound): (String, String, Option<f64>, f64)| Measure {
            name: name.leak(),
            unit: unit.leak(),
            worst: worst.unwrap_or(f64::INFINITY),
            bound,
        };
        let failure = |(index, input, output, allowed)| Failure {
            index,
            input,
            output,
            allowed,
            excess: 1.0,
        };
        Ok(Verdict {
            count: self.counts[0],
            failed: self.counts[1],
            measures: self.measures.into_iter().map(measure).collect(),
            failure: self.failure.map(failure),
        })
    }
}
