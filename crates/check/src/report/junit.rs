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
        };
        reports.iter().map(of).sum::<usize>()
    };
    let (all, seed) = (&run.reports[..], run.seed.to_string());
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="sigmapack conformance" tests=(all.iter().map(|report| report.outcomes.len()).sum::<usize>())
            failures=(count(all, Element::Failure)) errors=(count(all, Element::Error)) {
            @for own in all.chunks(1) {
                @let report = &own[0];
                "\n"
                testsuite name=(printable(&report.device)) tests=(report.outcomes.len()) timestamp=(run.date)
                    failures=(count(own, Element::Failure)) errors=(count(own, Element::Error)) skipped=(count(own, Element::Skipped)) {
                    properties {
                        @let circumstances = [("system", &run.system[..]), ("sigmapack", env!("CARGO_PKG_VERSION")), ("wgpu", WGPU), ("seed", &seed)];
                        @for (name, value) in circumstances.into_iter().chain(report.profile.iter().map(|found| (found.id, &found.value[..]))) {
                            property name=(name) value=(printable(value)) {}
                        }
                    }
                    @for outcome in &report.outcomes { "\n" (case(run, report, outcome)) }
                }
            }
        }
        "\n"
    };
    document.into_string()
}

fn case(run: &Run, report: &Report, outcome: &Outcome) -> Markup {
    let text = run.explain(&report.device, outcome, run.standing(report, outcome));
    let message = text.lines().next().unwrap_or_default();
    html! {
        testcase name=(outcome.id) classname=(printable(&report.device)) {
            @match element(run, report, outcome) {
                Some(Element::Failure) => failure message=(message) { (text) },
                Some(Element::Error) => error message=(message) { (text) },
                Some(Element::Skipped) => skipped { (text) },
                None => {},
            }
        }
    }
}
