//! JUnit XML, in no more than Jenkins's xUnit schema allows: a test suite for each device.

use maud::{Markup, PreEscaped, html};

use super::run::{Standing, WGPU};
use super::{Run, printable};
use crate::conformance::{Outcome, Report};

/// The element that tells how a case went, unless it passed.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Failure,
    Error,
    Skipped,
}

fn element(run: &Run, report: &Report, outcome: &Outcome) -> Option<Element> {
    match run.standing(report, outcome) {
        Standing::Pass => None,
        Standing::KnownFailure => Some(Element::Skipped),
        _ if outcome.verdict.is_err() => Some(Element::Error),
        _ => Some(Element::Failure),
    }
}

/// The whole document.
pub fn render(run: &Run) -> String {
    let count = |reports: &[Report], wanted| {
        let of = |report: &Report| {
            report
                .outcomes
                .iter()
                .filter(|outcome| element(run, report, outcome) == Some(wanted))
                .count()
                + usize::from(report.is_stopped && wanted == Element::Error)
        };
        reports.iter().map(of).sum::<usize>()
    };
    let tests = |all: &[Report]| {
        all.iter().map(|it| it.outcomes.len() + usize::from(it.is_stopped)).sum::<usize>()
    };
    let time =
        |all: &[Report]| seconds(all.iter().flat_map(|it| &it.outcomes).map(|it| it.time).sum());
    let (all, seed) = (&run.reports[..], run.seed.to_string());
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="sigmapack conformance" tests=(tests(all)) time=(time(all))
            failures=(count(all, Element::Failure)) errors=(count(all, Element::Error)) {
            @for own in all.chunks(1) {
                @let report = &own[0];
                "\n"
                testsuite name=(printable(&report.device)) tests=(tests(own)) time=(time(own)) timestamp=(run.date)
                    failures=(count(own, Element::Failure)) errors=(count(own, Element::Error)) skipped=(count(own, Element::Skipped)) {
                    properties {
                        @let circumstances = [("system", &run.system[..]), ("sigmapack", env!("CARGO_PKG_VERSION")), ("wgpu", WGPU), ("seed", &seed)];
                        @let device = &report.device;
                        property name="vendor_id" value=(device.vendor_id) {}
                        property name="device_id" value=(device.device_id) {}
                        property name="api_version" value=(printable(device.api_version.as_deref().unwrap_or_default())) {}
                        @for (name, value) in circumstances.into_iter().chain(report.profile.iter().map(|found| (found.id, &found.value[..]))) {
                            property name=(name) value=(printable(value)) {}
                        }
                    }
                    @for outcome in &report.outcomes { "\n" (case(run, report, outcome)) }
                    // A reader of JUnit knows no other way for a run to be unfinished.
                    @if report.is_stopped {
                        testcase name="stopped" classname=(printable(&report.device)) time="0" {
                            error message="the run was stopped before its end" {}
                        }
                    }
                }
            }
        }
        "\n"
    };
    document.into_string()
}

/// The schema allows three decimals.
fn seconds(time: std::time::Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn case(run: &Run, report: &Report, outcome: &Outcome) -> Markup {
    let text = run.explain(&report.device, outcome, run.standing(report, outcome));
    let message = text.lines().next().unwrap_or_default();
    html! {
        testcase name=(outcome.id) classname=(printable(&report.device)) time=(seconds(outcome.time)) {
            @match element(run, report, outcome) {
                Some(Element::Failure) => failure message=(message) { (text) },
                Some(Element::Error) => error message=(message) { (text) },
                Some(Element::Skipped) => skipped { (text) },
                None => {},
            }
        }
    }
}
