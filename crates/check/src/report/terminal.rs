//! The table that `conform` prints.

use super::{Run, findings, identifiers, keys, operation, printable, summary};
use crate::conformance::Report;

/// With more cases than this, a row stands for a whole operation.
const MOST_ROWS: usize = 40;

/// The table, then all that calls for attention.
pub fn render(run: &Run) -> String {
    let reports = &run.reports[..];
    let few = keys(reports, |id| id).len() <= MOST_ROWS;
    let key: fn(&str) -> &str = if few { |id| id } else { operation };
    let heading =
        |title| (title, (1..=reports.len()).map(|n| format!("[{n}]")).collect::<Vec<_>>());

    let mut rows = vec![heading("cases, worst share of bound")];
    for group in keys(reports, key) {
        let cell = |r: &Report| summary(r.outcomes.iter().filter(|o| key(&o.id) == group)).1;
        rows.push((group, reports.iter().map(cell).collect()));
    }
    let profile = findings(reports);
    if !profile.is_empty() {
        rows.extend([("", Vec::new()), heading("profile, for information")]);
        rows.extend(
            profile.into_iter().map(|(it, all)| (it.id, all.iter().map(printable).collect())),
        );
    }
    let name_width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let width = rows.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
    let mut text = String::new();
    for (name, cells) in rows {
        let cells: String = cells.iter().map(|cell| format!("  {cell:width$}")).collect();
        text += format!("{name:name_width$}{cells}").trim_end();
        text += "\n";
    }

    for (device, outcome, standing) in run.remarkable() {
        text += &format!(
            "\n[{}] {}\n",
            device + 1,
            run.explain(&reports[device].device, outcome, standing)
        );
    }
    for (earlier, (number, report)) in run.earlier.iter().cycle().zip((1..).zip(reports)) {
        text += &format!(
            "\n[{number}] since the earlier report:\n  {}\n",
            earlier.changes(run, report).join("\n  ")
        );
    }
    text.extend(
        run.vanished().iter().map(|device| format!("\ngone since the earlier report: {device}\n")),
    );
    text += &format!("\n{}\n", run.circumstances());
    for (number, Report { device, outcomes, .. }) in (1..).zip(reports) {
        let passed = outcomes.iter().filter(|outcome| outcome.passed()).count();
        let (name, kind, total) = (printable(device), device.kind, outcomes.len());
        let cases = if total == 1 { "case passes" } else { "cases pass" };
        text += &format!(
            "[{number}] {name}, {kind}{}: {passed} of {total} {cases}\n",
            identifiers(device)
        );
    }
    if run.is_stopped() {
        text += "The run was stopped before its end, so it has not passed.\n";
    }
    text
}
