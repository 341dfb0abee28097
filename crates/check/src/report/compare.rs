//! What changed since an earlier JSON report.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::json::{VERSION, kind_name};
use super::{Run, printable};
use crate::conformance::Report;

/// An error has grown if it is this many times what it was.
const GROWTH: f64 = 1.01;

/// The errors that grew most are named, and the rest counted.
const MOST_GROWN: usize = 20;

/// As much of a report as a comparison reads. Every release has written it.
#[derive(Deserialize)]
pub struct Earlier {
    devices: Vec<Device>,
    /// What `--device` chose of them. With nothing, every adapter.
    #[serde(skip)]
    queries: Vec<String>,
}

#[derive(Deserialize)]
struct Device {
    name: String,
    backend: String,
    driver: String,
    kind: String,
    profile: HashMap<String, String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    seed: u32,
    passed: bool,
    measures: Vec<Measure>,
}

#[derive(Deserialize)]
struct Measure {
    name: String,
    worst: Option<f64>,
}

impl Device {
    fn is(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on {} ({})", self.name, self.backend, self.driver)
    }
}

impl Earlier {
    /// From its text.
    ///
    /// # Errors
    /// If that is no conformance report of a version that this release knows.
    pub fn parse(text: &str) -> Result<Self> {
        let document: serde_json::Value = serde_json::from_str(text).context("it is no JSON")?;
        ensure!(
            document["report"] == "conformance",
            "it is no report of `sigmapack conform --json`"
        );
        ensure!(
            document["version"] == VERSION,
            "it is in version {}, and this sigmapack reads version {VERSION}",
            document["version"]
        );
        serde_json::from_value(document).context("it is damaged")
    }

    /// For a run on the devices that these `--device` flags name, which need not find the others.
    #[must_use]
    pub fn among(self, queries: &[String]) -> Self {
        Self { queries: queries.iter().map(|query| query.trim().to_lowercase()).collect(), ..self }
    }

    /// The devices that the run should have found again, and did not.
    pub(super) fn vanished(&self, run: &Run) -> Vec<String> {
        let found =
            Vec::from_iter(run.reports.iter().filter_map(|report| self.counterpart(run, report)));
        let is_found = |old: &Device| {
            found.iter().filter(|new| new.is(old)).count()
                >= self.devices.iter().filter(|twin| twin.is(old)).count()
        };
        let rank = |kind: &str| ["software", "cpu"].iter().position(|lesser| *lesser == kind);
        let best =
            run.reports.iter().map(|report| rank(kind_name(report.device.kind))).min().flatten();
        let is_asked_for = |old: &Device| match &self.queries[..] {
            [] => old.kind != "cpu",
            queries => queries.iter().any(|query| match query.as_str() {
                "auto" => old.kind != "cpu",
                "cpu" => false,
                "gpu" => rank(&old.kind) < best,
                part => old.to_string().to_lowercase().contains(part),
            }),
        };
        self.devices
            .iter()
            .filter(|old| is_asked_for(old) && !is_found(old))
            .map(printable)
            .collect()
    }

    /// The same device in the earlier run. A new driver may rename it, so each likeness is tried in
    /// turn, until it singles out one device on both sides.
    fn counterpart(&self, run: &Run, report: &Report) -> Option<&Device> {
        type Likeness = fn([&str; 3]) -> [&str; 3];
        let likenesses: [Likeness; 4] = [
            |all| all,
            |[name, backend, _]| [name, backend, ""],
            |[name, backend, _]| [name.split(" (").next().unwrap_or(name), backend, ""],
            |_| [""; 3],
        ];
        fn names(Report { device, .. }: &Report) -> [&str; 3] {
            [&device.name, &device.backend, &device.driver]
        }
        likenesses.iter().enumerate().find_map(|(rank, like)| {
            let own = like(names(report));
            let olds = Vec::from_iter(
                self.devices
                    .iter()
                    .filter(|old| like([&old.name, &old.backend, &old.driver]) == own),
            );
            let rivals = run.reports.iter().filter(|other| like(names(other)) == own).count();
            // Two cards of one model are alike in all. A software adapter never stands in for a card.
            let is_alike = |old: &&Device| rank < 3 || old.kind == kind_name(report.device.kind);
            olds.first()
                .copied()
                .filter(|_| rank == 0 || (olds.len(), rivals) == (1, 1))
                .filter(is_alike)
        })
    }

    pub(super) fn failed(&self, run: &Run, report: &Report, id: &str) -> bool {
        self.counterpart(run, report)
            .is_some_and(|old| old.cases.iter().any(|case| case.id == id && !case.passed))
    }

    /// A line for each change on one device.
    pub(super) fn changes(&self, run: &Run, report: &Report) -> Vec<String> {
        let Some(old) = self.counterpart(run, report) else {
            return vec!["the earlier report has no such device, so any failure is new".into()];
        };
        let (mut lines, mut grown, mut reseeded) = (Vec::new(), Vec::new(), false);
        if [&old.name, &old.backend, &old.driver]
            != [&report.device.name, &report.device.backend, &report.device.driver]
        {
            lines.push(format!("the device was {old}"));
        }
        let cases: HashMap<_, _> = old.cases.iter().map(|case| (&case.id, case)).collect();
        for outcome in &report.outcomes {
            let before = cases.get(&outcome.id);
            match (before.is_none_or(|case| case.passed), outcome.passed()) {
                (true, false) => lines.push(format!("new failure: {}", outcome.id)),
                (false, true) => lines.push(format!("new pass: {}", outcome.id)),
                _ => {}
            }
            let Some(before) = before else { continue };
            reseeded |= before.seed != outcome.seed;
            for now in outcome
                .verdict
                .iter()
                .flat_map(|verdict| &verdict.measures)
                .filter(|measure| measure.bound > 0.0)
            {
                let was = before
                    .measures
                    .iter()
                    .find(|measure| measure.name == now.name)
                    .and_then(|measure| measure.worst);
                if let Some(was) =
                    was.filter(|was| now.worst > was * GROWTH && now.worst >= was + 0.01)
                {
                    grown.push((
                        (now.worst - was) / now.bound,
                        format!("error grew: {}, {now}, from {was:.2}", outcome.id),
                    ));
                }
            }
        }
        grown.sort_by(|a, b| b.0.total_cmp(&a.0));
        lines.extend(grown.iter().take(MOST_GROWN).map(|(_, line)| line.clone()));
        if grown.len() > MOST_GROWN {
            lines.push(format!("{} more errors grew, by less", grown.len() - MOST_GROWN));
        }
        if reseeded && !grown.is_empty() {
            lines.push("the seeds differ, so errors move by chance".into());
        }
        for finding in &report.profile {
            if let Some(was) = old.profile.get(finding.id).filter(|was| **was != finding.value) {
                lines.push(format!(
                    "profile changed: {} is {}, and was {was}",
                    finding.id, finding.value
                ));
            }
        }
        let unknown =
            report.outcomes.iter().filter(|outcome| !cases.contains_key(&outcome.id)).count();
        if unknown > 0 {
            lines.push(format!(
                "not compared, as the earlier report lacks them: {unknown} of {} cases",
                report.outcomes.len()
            ));
        }
        if lines.is_empty() {
            lines.push("nothing changed".into());
        }
        lines.iter().map(printable).collect()
    }
}
