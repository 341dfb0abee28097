//! One page with no scripts and no links out: devices side by side, and plots.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{color, kernel, plots};
use super::run::Standing;
use super::{Run, findings, identifiers, keys, operation, printable, summary};
use crate::conformance::Report;

/// The whole page.
pub fn render(run: &Run) -> String {
    let (reports, is_accepted) = (&run.reports[..], run.is_accepted());
    let headline = match (run.passed(), is_accepted) {
        _ if run.is_stopped() => "stopped early",
        (true, true) => "all pass",
        (true, false) => "unexpected passes",
        (false, true) => "only known failures",
        (false, false) => "failures",
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "sigmapack conformance" }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 {
                "sigmapack " (env!("CARGO_PKG_VERSION")) " conformance: "
                span.pass[is_accepted].fail[!is_accepted] { (headline) }
            }
            @if run.is_partial() { p { b { "This report is partial." } } }
            @for (report, whole) in reports.iter().zip(&run.whole) {
                p { (printable(&report.device)) ", " (report.device.kind) (identifiers(&report.device)) ": " (report.outcomes.len()) " of its " (whole) " cases were run." }
            }
            p { (run.circumstances()) }
            (results(reports, "operation", operation))
            p { "Each cell has the cases run, and the worst error as a share of its bound." }
            @for (device, outcome, standing) in run.remarkable() {
                @let device = &reports[device].device;
                pre.known[standing == Standing::KnownFailure] { b { (printable(device)) } "\n" (run.explain(device, outcome, standing)) }
            }
            @if let Some(earlier) = &run.earlier {
                h2 { "Since the earlier report" }
                @for report in reports {
                    p { b { (printable(&report.device)) } }
                    ul { @for change in earlier.changes(run, report) { li { (change) } } }
                }
            }
            (profile(reports))
            (errors(reports))
            details { summary { "Every case" } (results(reports, "case", |id| id)) }
        }
    };
    page.into_string()
}

fn heading(reports: &[Report], title: &str) -> Markup {
    html! {
        tr {
            th { (title) }
            @for (index, Report { device, .. }) in reports.iter().enumerate() {
                th {
                    (key(index)) (printable(&device.name))
                    small { (device.kind) ", " (printable(&device.backend)) br; (printable(&device.driver)) }
                }
            }
        }
    }
}

fn key(index: usize) -> Markup {
    html! { span style={ "color:" (color(index)) } { "\u{25cf} " } }
}

fn results(reports: &[Report], title: &str, group: fn(&str) -> &str) -> Markup {
    html! {
        table {
            (heading(reports, title))
            @for name in keys(reports, group) {
                tr {
                    td { (name) }
                    @for report in reports {
                        @let (passed, text) = summary(report.outcomes.iter().filter(|o| group(&o.id) == name));
                        td.pass[passed].fail[!passed] { (text) }
                    }
                }
            }
        }
    }
}

fn profile(reports: &[Report]) -> Markup {
    let findings = findings(reports);
    html! {
        @if !findings.is_empty() {
            h2 { "Device profile" }
            p { "WGSL leaves these to the driver, so no answer is a failure. Shaded rows differ." }
            table {
                (heading(reports, "property"))
                @for (finding, values) in findings {
                    @let answers: Vec<_> = values.iter().filter(|value| **value != "-").collect();
                    tr.differs[answers.iter().any(|value| *value != answers[0])] {
                        td { (finding.question) small { (finding.id) } }
                        @for value in values { td { (value) } }
                    }
                }
            }
        }
    }
}

fn errors(reports: &[Report]) -> Markup {
    let kernels = keys(reports, kernel).into_iter();
    let figures: Vec<_> = kernels.filter_map(|name| Some((name, plots(reports, name)?))).collect();
    html! {
        @if !figures.is_empty() {
            h2 { "Error by family of inputs" }
            p { "The worst of each family. The red line is the bound, and eps is 2" sup { "-23" } ", or 2" sup { "-52" } " in f64." }
            p.legend {
                @for (index, report) in reports.iter().enumerate() {
                    span { (key(index)) (printable(&report.device)) }
                }
            }
            @for (index, (name, figure)) in figures.into_iter().enumerate() {
                details open[index == 0] { summary { (name) } (figure) }
            }
        }
    }
}
