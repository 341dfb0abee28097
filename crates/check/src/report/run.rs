//! One run of the suite, and what each of its outcomes means for a pipeline.

use super::{Earlier, Expected, printable};
use crate::conformance::{Outcome, Report};
use sigmapack_batch::{Info, Kind};

/// The suite on some devices, and the circumstances.
#[derive(Default)]
pub struct Run {
    /// One for each device.
    pub reports: Vec<Report>,
    /// For each device, how many cases of the whole suite apply to it.
    pub whole: Vec<usize>,
    /// As RFC 3339 has it.
    pub date: String,
    /// The operating system and processor, or the browser.
    pub system: String,
    /// The suite's.
    pub seed: u32,
    /// The failures that are known.
    pub expected: Expected,
    /// The run to compare with.
    pub earlier: Option<Earlier>,
}

/// The wgpu that the suite runs on, which cannot be asked. So `Cargo.toml` pins it, for these reports alone.
pub(super) const WGPU: &str = "31.0.1";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Pass,
    Failure,
    /// It fails, and is listed as known, or failed in the earlier run too.
    KnownFailure,
    /// It is listed as known, and passes.
    UnexpectedPass,
}

impl Standing {
    pub fn name(self) -> &'static str {
        ["pass", "failure", "known failure", "unexpected pass"][self as usize]
    }
}

impl Run {
    /// Whether it was ended before its last case.
    pub fn is_stopped(&self) -> bool {
        self.reports.iter().any(|report| report.is_stopped)
    }

    /// Whether every case ran, and passed.
    pub fn passed(&self) -> bool {
        self.reports.iter().all(Report::passed)
    }

    /// Whether some case that applies was not run.
    pub fn is_partial(&self) -> bool {
        let mut counts = self.reports.iter().zip(&self.whole);
        self.is_stopped() || counts.any(|(report, &whole)| report.outcomes.len() < whole)
    }

    /// Whether nothing calls for attention: every failure is known, and all that is listed fails.
    pub fn is_accepted(&self) -> bool {
        !self.is_stopped()
            && self.vanished().is_empty()
            && self.remarkable().all(|(.., standing)| standing == Standing::KnownFailure)
    }

    /// The devices of the earlier report that this run looked for and did not find.
    pub fn vanished(&self) -> Vec<String> {
        self.earlier.as_ref().map(|earlier| earlier.vanished(self)).unwrap_or_default()
    }

    pub(super) fn standing(&self, report: &Report, outcome: &Outcome) -> Standing {
        let failed_before = || {
            self.earlier.as_ref().is_some_and(|earlier| earlier.failed(self, report, &outcome.id))
        };
        match (outcome.passed(), self.expected.lists(&report.device, &outcome.id)) {
            (true, false) => Standing::Pass,
            (true, true) => Standing::UnexpectedPass,
            (false, is_listed) if is_listed || failed_before() => Standing::KnownFailure,
            (false, _) => Standing::Failure,
        }
    }

    /// All but the plain passes, each with the number of its device.
    pub(super) fn remarkable(&self) -> impl Iterator<Item = (usize, &Outcome, Standing)> {
        let all = self.reports.iter().enumerate().flat_map(move |(device, report)| {
            report
                .outcomes
                .iter()
                .map(move |outcome| (device, outcome, self.standing(report, outcome)))
        });
        all.filter(|(.., standing)| *standing != Standing::Pass)
    }

    pub(super) fn circumstances(&self) -> String {
        let Self { date, system, seed, .. } = self;
        printable(format!(
            "{date}, {system}, sigmapack {}, wgpu {WGPU}, seed {seed}",
            env!("CARGO_PKG_VERSION")
        ))
    }

    /// The shell command that runs one case on one device.
    pub(super) fn rerun(&self, device: &Info, id: &str) -> String {
        let name = match device.kind {
            Kind::Cpu => "cpu".into(),
            _ if device.backend == "webgpu" => "gpu".into(),
            _ => device.to_string(),
        };
        // Any part of a name selects it, so the longest part that can be typed will do.
        let name = name.split(char::is_control).max_by_key(|part| part.len()).unwrap_or_default();
        let exhaustive = if id.ends_with("exhaustive") || id.contains("/long-search/") {
            " --exhaustive"
        } else {
            ""
        };
        let seed = if self.seed == 0 { String::new() } else { format!(" --seed {}", self.seed) };
        format!(
            "sigmapack conform --device='{}' --filter {id}{exhaustive}{seed}",
            name.replace('\'', r"'\''")
        )
    }

    /// An outcome in full, with the command that repeats it.
    pub(super) fn explain(&self, device: &Info, outcome: &Outcome, standing: Standing) -> String {
        let text = match standing {
            Standing::UnexpectedPass => format!("{} is listed as a known failure", outcome.id),
            _ => outcome.to_string(),
        };
        let lines: Vec<_> = text.lines().map(printable).collect();
        format!(
            "{}: {}\n  rerun:    {}",
            standing.name(),
            lines.join("\n"),
            self.rerun(device, &outcome.id)
        )
    }
}
