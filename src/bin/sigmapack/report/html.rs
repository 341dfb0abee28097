//! One page with no scripts and no links out: devices side by side, and plots.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sigmapack::conformance::Report;

use super::plot::{color, kernel, plots};
use super::{explain, findings, keys, operation, printable, summary};

pub fn render(reports: &[Report]) -> Result<String> {
    let passed = reports.iter().all(Report::passed);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "sigmapack conformance" }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 {
                "sigmapack " (env!("CARGO_PKG_VERSION")) " conformance: "
                span.pass[passed].fail[!passed] { @if passed { "all pass" } @else { "failures" } }
            }
            (results(reports, "operation", operation))
            p { "Each cell has the cases run, and the worst error as a share of its bound." }
            @for report in reports {
                @for outcome in report.outcomes.iter().filter(|outcome| !outcome.passed()) {
                    pre { b { (printable(&report.device)) } "\n" (explain(&report.device, outcome)) }
                }
            }
            (profile(reports))
            (errors(reports))
            details { summary { "Every case" } (results(reports, "case", |id| id)) }
        }
    };
    Ok(page.into_string())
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
            p { "What WGSL leaves to the driver. No answer is a failure. Shaded rows differ." }
            table {
                (heading(reports, "property"))
                @for (id, values) in findings {
                    @let answers: Vec<_> = values.iter().filter(|value| **value != "-").collect();
                    tr.differs[answers.iter().any(|value| *value != answers[0])] {
                        td { (id) }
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
            p { "The worst of each family. The red line is the bound, and eps is 2" sup { "-23" } "." }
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
