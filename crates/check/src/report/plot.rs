//! Dot plots of one kernel's errors: a panel for each measure, a row for each family.

use maud::{Markup, html};

use super::{keys, printable};
use crate::conformance::{Outcome, Report};
use crate::verdict::Measure;

/// Each panel is a picture of its own, which fits a phone unscaled. A wider page sets them side by side.
const WIDTH: f64 = LABELS + PANEL + MARGIN;
const LABELS: f64 = 160.0;
const PANEL: f64 = 144.0;
const MARGIN: f64 = 24.0;
const TOP: f64 = 28.0;
const ROW: f64 = 20.0;

/// An error past the bound is drawn no further out than this share of it.
const OVERSHOOT: f64 = 1.1;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
pub fn color(device: usize) -> &'static str {
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#000000"][device % 6]
}

/// An id without its family.
pub fn kernel(id: &str) -> &str {
    let mut cuts =
        ["/search/", "/long-search/"].into_iter().filter_map(|search| id.split_once(search));
    cuts.next().or(id.rsplit_once('/')).map_or(id, |(kernel, _)| kernel)
}

fn graded(outcome: &Outcome) -> impl Iterator<Item = &Measure> {
    outcome.verdict.iter().flat_map(|verdict| &verdict.measures).filter(|m| m.bound > 0.0)
}

/// Nothing for an exact kernel. Bounds differ by family, so the axis is their share.
pub fn plots(reports: &[Report], name: &str) -> Option<Markup> {
    let mut ids = keys(reports, |id| id);
    ids.retain(|id| kernel(id) == name);
    let mut outcomes = reports.iter().flat_map(|report| &report.outcomes);
    let sample = outcomes.find(|o| kernel(&o.id) == name && graded(o).next().is_some())?;
    let panels: Vec<_> = graded(sample).map(|measure| measure.name).collect();

    let middle = |row: usize| TOP + (row as f64 + 0.5) * ROW;
    let bottom = TOP + ids.len() as f64 * ROW;
    Some(html! {
        @for measure in panels {
            svg viewBox={ "0 0 " (WIDTH) " " (bottom + 22.0) } width=(WIDTH) role="img" aria-label={ (measure) " of " (name) } {
                text x=(WIDTH - MARGIN) y="16" text-anchor="end" font-weight="bold" { (measure) }
                g transform={ "translate(" (LABELS) ")" } {
                    @for (share, label, stroke) in [(0.0, "0", "#8a93a3"), (0.5, "half", "#dde1e8"), (1.0, "bound", "#b3261e")] {
                        path d={ "M" (share * PANEL) " " (TOP) "V" (bottom) } stroke=(stroke) {}
                        text x=(share * PANEL) y=(bottom + 16.0) text-anchor="middle" { (label) }
                    }
                    @for (row, id) in ids.iter().enumerate() {
                        text x="-8" y=(middle(row) + 4.0) text-anchor="end" { (id[name.len()..].trim_start_matches('/')) }
                        path d={ "M0 " (middle(row)) "H" (PANEL) } stroke="#eef0f4" {}
                        (dots(reports, id, measure, middle(row)))
                    }
                }
            }
        }
    })
}

fn dots(reports: &[Report], id: &str, name: &str, middle: f64) -> Markup {
    html! {
        @for (index, report) in reports.iter().enumerate() {
            @let outcomes = report.outcomes.iter().filter(|outcome| outcome.id == id);
            @for measure in outcomes.flat_map(graded).filter(|measure| measure.name == name) {
                @let x = PANEL * (measure.worst / measure.bound).min(OVERSHOOT);
                @let y = middle + 0.6 * ROW * ((index as f64 + 0.5) / reports.len() as f64 - 0.5);
                circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r="3.5" fill=(color(index)) {
                    title { (printable(&report.device.name)) ": " (measure) }
                }
            }
        }
    }
}
