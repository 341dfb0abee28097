//! Conformance reports in each format. Text from a driver stays text in all of them.

mod compare;
#[cfg(not(target_family = "wasm"))]
pub mod dump;
mod expect;
pub mod html;
pub mod json;
pub mod junit;
#[cfg(not(target_family = "wasm"))]
mod leeway;
#[cfg(not(target_family = "wasm"))]
mod native;
mod plot;
mod record;
#[cfg(not(target_family = "wasm"))]
mod replay;
mod run;
pub mod terminal;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt::Display;

pub use compare::Earlier;
pub use expect::Expected;
pub use record::{Entry, Record};
pub use run::Run;

use crate::conformance::{Finding, Outcome, Report};
use sigmapack_batch::Info;

/// `text` with nothing that a terminal would obey.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "\u{fffd}")
}

/// What a driver's maker asks for first, in brackets. It is empty for the CPU and in a browser.
fn identifiers(device: &Info) -> String {
    let ids = (device.vendor_id != 0)
        .then(|| format!("{:04x}:{:04x}", device.vendor_id, device.device_id));
    let api = device.api_version.as_ref().map(|version| format!("API {}", printable(version)));
    let known = Vec::from_iter(ids.into_iter().chain(api));
    if known.is_empty() { String::new() } else { format!(" ({})", known.join(", ")) }
}

/// The largest error as a share of its bound. An exact case has none.
fn share_of_bound(outcome: &Outcome) -> Option<f64> {
    let measures = outcome.verdict.iter().flat_map(|verdict| &verdict.measures);
    measures.filter(|m| m.bound > 0.0).map(|m| m.worst / m.bound).reduce(f64::max)
}

/// Each key of any report's cases, once, in the suite's order.
fn keys<'a>(reports: &'a [Report], key: impl Fn(&'a str) -> &'a str) -> Vec<&'a str> {
    let (mut seen, outcomes) = (HashSet::new(), reports.iter().flat_map(|report| &report.outcomes));
    outcomes.map(|outcome| key(&outcome.id)).filter(|key| seen.insert(*key)).collect()
}

/// The first part of an id, such as `svd`.
pub fn operation(id: &str) -> &str {
    id.split('/').next().unwrap_or(id)
}

/// How some cases fared on one device: whether all passed, and a few words.
fn summary<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> (bool, String) {
    let (total, passed) =
        (outcomes.clone().count(), outcomes.clone().filter(|o| o.passed()).count());
    let text = match outcomes.filter_map(share_of_bound).reduce(f64::max) {
        _ if total == 0 => "-".into(),
        _ if passed < total => format!("FAIL {}/{total}", total - passed),
        Some(share) => format!("pass {total}, {:.0}%", 100.0 * share),
        None => format!("pass {total}, exact"),
    };
    (passed == total, text)
}

/// The profiles side by side: each finding, and its value on each device.
fn findings(reports: &[Report]) -> Vec<(&Finding, Vec<&str>)> {
    let profiled = reports.iter().find(|report| !report.profile.is_empty());
    let asked = profiled.into_iter().flat_map(|report| &report.profile);
    let values = |id| {
        let found = reports.iter().map(|report| report.profile.iter().find(|f| f.id == id));
        found.map(|finding| finding.map_or("-", |finding| &finding.value)).collect()
    };
    asked.map(|finding| (finding, values(finding.id))).collect()
}
